"""Shows a desktop the card's data files, and nothing else."""

import os
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from airgist.card.layout import PULLED, Card
from airgist.card.link_messages import ListReply
from airgist.core.device.link import MOST_READ_BYTES
from airgist.errors import AirgistError

RUN = r"[0-9]{6,12}-[0-9a-f]{8}"
REEL = rf"{RUN}-[0-9]{{5,9}}"
DIGEST = r"digests/[0-9]{4}-[0-9]{2}-[0-9]{2}\.[0-9]{3}\.json"
SHARED = re.compile(rf"reels/{REEL}/((capture|words|voices)\.log|[0-9]{{14}}\.opus)|gaps\.log|pins\.log|{DIGEST}")
PAGE_REELS = 500


def listing(card: Card, since: str, since_day: str) -> ListReply:
    """List the sizes of the logs and digests from a reel and a day on."""
    reels = [reel for reel in card.reels() if reel.name >= since]
    named = (path for path in card.digests.glob("*.json") if re.fullmatch(DIGEST, f"digests/{path.name}"))
    digests = sorted(path for path in named if path.name >= since_day)[:PAGE_REELS]
    names = [*(f"digests/{path.name}" for path in digests), card.gaps_log.name, card.pins_log.name]
    names += [f"reels/{reel.name}/{log}" for reel in reels[:PAGE_REELS] for log in ("capture.log", "words.log")]
    sizes = sizes_under(card.root, names)
    for reel in reels[:PAGE_REELS]:  # one that has lost its logs may still have audio
        sizes.setdefault(f"reels/{reel.name}/capture.log", 0)
    checksums = {}
    for name in sizes.keys() & {card.gaps_log.name, card.pins_log.name}:
        with suppress(OSError, AirgistError):  # reading it will say why it cannot be read
            checksums[name] = zlib.crc32(_path(card, name).read_bytes()[: sizes[name]])
    following = reels[PAGE_REELS].name if len(reels) > PAGE_REELS else None
    return ListReply(files=sizes, checksums=checksums, next=following)


def sizes_under(root: Path, names: Iterable[str]) -> dict[str, int]:
    """Return the size of each that is a file. Of a thousand, making their paths would take the longest."""
    sizes = {}
    for name in names:
        with suppress(FileNotFoundError, NotADirectoryError):
            if S_ISREG((status := os.stat(f"{root}/{name}")).st_mode):
                sizes[name] = status.st_size
    return sizes


def audio(card: Card, reel: str) -> list[int]:
    """Return where each of a reel's sealed segments starts. Their hashes are in its capture log."""
    _path(card, f"reels/{reel}/capture.log")
    return list(card.reel_named(reel).audio_files())


def identity(card: Card) -> str:
    """Return the card's first run, which a reflashed card does not share."""
    return next((reel.run for reel in card.reels()), "")


def read(card: Card, name: str, offset: int, n_bytes: int) -> bytes | None:
    """Return part of a file, or None if there is no such file, as when audio has expired."""
    try:
        with _path(card, name).open("rb") as file:
            file.seek(max(0, offset))
            return file.read(max(0, min(n_bytes, MOST_READ_BYTES)))
    except FileNotFoundError:
        return None


def mark_pulled(card: Card, reel: str) -> None:
    log = _path(card, f"reels/{reel}/capture.log")
    if log.exists() and not log.with_name(PULLED).exists():
        card.disk.append(log.with_name(PULLED), b"")


def _path(card: Card, name: str) -> Path:
    path = card.root / name
    if not SHARED.fullmatch(name) or path.resolve() != card.root.resolve() / name:
        raise AirgistError("that is not one of the card's data files")
    return path
