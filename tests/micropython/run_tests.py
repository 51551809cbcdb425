"""Runs one module's tests under MicroPython, which has no pytest, and prints their names."""

import gc
import sys

gc.threshold(8192)  # the heap is never compacted, so what lasts must not be strewn among garbage

module = __import__(sys.argv[1], None, None, ["*"])
for name in sorted(dir(module)):
    if name.startswith("test_"):
        getattr(module, name)()
        print(name)
