"""Puts an export in place whole or not at all, and over nothing but an earlier export."""

import hashlib
import os
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypedDict

from filelock import FileLock

from airgist.card.logs import read_typed
from airgist.errors import AirgistError
from airgist_host.library.library import Library
from airgist_host.output.export.signatures import looks_exported


class ExportRecord(TypedDict):
    type: Literal["export"]
    path: str
    sha256: str


def write_export(library: Library, file: Path, write: Callable[[Path], object], force: bool) -> None:
    """Have `write` make a draft beside the file, and then give the draft the file's name."""
    target = Path(os.path.realpath(file))  # a link stays a link
    if not target.parent.is_dir():
        raise AirgistError(f"{file}: its folder does not exist.")
    if target.exists() and not target.is_file():
        raise AirgistError(f"{file}: is not an ordinary file. Choose another name.")
    # A library's drafts share one name, so the next export clears away what a killed one left.
    draft = target.with_name(f".airgist-draft-{zlib.crc32(os.fsencode(library.root.resolve())):08x}{file.suffix}")
    with FileLock(library.root / "export.lock"):
        try:
            draft.unlink(missing_ok=True)
            write(draft)
            _put_in_place(library, draft, target, force)
        except OSError as error:
            raise AirgistError(f"{file}: was not written: {error.strerror}. Nothing was replaced.") from error
        finally:
            if draft.exists():
                draft.unlink()


def _put_in_place(library: Library, draft: Path, target: Path, force: bool) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    log = library.root / "exports.log"
    exported = {(record["path"], record["sha256"]) for record in read_typed(log, ExportRecord)}
    sha256, old_sha256 = _sha256(draft), None
    if target.exists():
        if not force:
            old_sha256 = _sha256(target)
            if target.stat().st_size and old_sha256 != sha256:
                _check_is_export(library, target, old_sha256, exported)
        shutil.copymode(target, draft)
    # Logged first, with what it replaces, so that either is known for an export wherever this is stopped.
    for known in {sha256, old_sha256}:
        if known and (str(target), known) not in exported:
            library.card.append(log, ExportRecord(type="export", path=str(target), sha256=known))
    library.card.disk.rename(draft, target)


def _check_is_export(library: Library, target: Path, sha256: str, exported: set[tuple[str, str]]) -> None:
    """Raise unless the file is an export that nobody is known to have changed. If in doubt of that, keep a copy."""
    if sha256 in {known for _, known in exported}:
        return
    advice = "Choose another name, or give --force to replace it."
    if str(target) in {path for path, _ in exported}:
        raise AirgistError(f"{target}: has been changed since it was exported. {advice}")
    if not looks_exported(library, target):
        raise AirgistError(f"{target}: exists, and is not known to be an earlier export. {advice}")
    library.card.disk.seal(library.root / "replaced" / f"{sha256[:8]}-{target.name}", target.read_bytes())


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
