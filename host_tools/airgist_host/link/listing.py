"""Asks a card which logs and digests it has. It trusts no name or size."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path

from airgist.card import sharing
from airgist_host.link.sources import Source

_MOST_LOG_BYTES = 32 << 20  # an hour's log is about 100 KB
_MOST_PAGES = 400


@dataclass
class Listing:
    sizes: dict[str, int] = field(default_factory=dict)
    checksums: dict[str, int] = field(default_factory=dict)
    refused: set[str] = field(default_factory=set)

    def reels(self) -> set[str]:
        return {name.split("/")[1] for name in self.sizes if name.startswith("reels/")}

    def reels_unlike(self, root: Path) -> set[str]:
        """Return the reels with a log whose copy under `root` is missing or has another size."""
        logs = [name for name in self.sizes if name.startswith("reels/")]
        ours = sharing.sizes_under(root, logs)
        return {name.split("/")[1] for name in logs if ours.get(name) != self.sizes[name]}

    def digests(self) -> list[str]:
        return sorted(name for name in self.sizes if name.startswith("digests/"))


def list_card(source: Source, wanted: list[str], since_day: str) -> Listing:
    """List the pages that hold the reels `wanted`, which are in order, and all from the last of them on."""
    listing, since = Listing(), wanted[0]
    for _ in range(_MOST_PAGES):
        page, n_digests = source.listing(since, since_day), len(listing.digests())
        files, following = page.get("files"), page.get("next")
        for name, n_bytes in files.items() if isinstance(files, dict) else ():
            is_log = sharing.SHARED.fullmatch(name) and not name.endswith(".opus")
            if is_log and type(n_bytes) is int and 0 <= n_bytes <= _MOST_LOG_BYTES:
                listing.sizes[name] = n_bytes
            else:
                listing.refused.add(name)
        checksums = page.get("checksums")
        listing.checksums = checksums if isinstance(checksums, dict) else {}
        digests = listing.digests()
        since_day = digests[-1].removeprefix("digests/") if digests else since_day
        if isinstance(following, str) and re.fullmatch(sharing.REEL, following):
            since = next(iter(wanted[bisect_left(wanted, following) :]), following)
        elif len(digests) - n_digests < sharing.PAGE_REELS - 1:
            break
    return listing
