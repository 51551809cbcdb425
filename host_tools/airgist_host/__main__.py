"""Starts the `airgist` command, which `python -m airgist_host` also runs."""

import os
import sys

# glibc reads these only as a process starts. Weights in huge pages decode a sixth faster, a heap that is not given
# back between windows need not be cleared again, and threads that share one heap share its free space.
_HEAP = {"hugetlb": 1, "mmap_threshold": 32 << 20, "trim_threshold": 64 << 20, "arena_max": 1}


def main() -> None:
    if sys.platform == "linux" and "GLIBC_TUNABLES" not in os.environ:
        os.environ["GLIBC_TUNABLES"] = ":".join(f"glibc.malloc.{name}={value}" for name, value in _HEAP.items())
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    from airgist_host import cli

    cli.main()


if __name__ == "__main__":
    main()
