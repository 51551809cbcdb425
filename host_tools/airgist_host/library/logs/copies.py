"""Joins two copies of a log, each of which may be damaged, cut short or longer than the other."""

from collections import Counter
from difflib import SequenceMatcher

from airgist.core.device.framing import HEADER_BYTES, damaged_spans, frame, payloads


def merged(ours: bytes, theirs: bytes) -> list[bytes]:
    """Return every payload that is intact in either copy, once and in order."""
    our_payloads, their_payloads = payloads(ours), payloads(theirs)
    matcher = SequenceMatcher(None, our_payloads, their_payloads, autojunk=False)
    joined, lacking = [], Counter(their_payloads) - Counter(our_payloads)
    for tag, our_first, our_stop, their_first, their_stop in matcher.get_opcodes():
        joined += our_payloads[our_first:our_stop]
        for payload in their_payloads[their_first:their_stop]:
            if tag != "equal" and lacking[payload]:  # clones can have the same records in another order
                lacking[payload] -= 1
                joined.append(payload)
    return joined


def as_log(some: list[bytes]) -> bytes:
    return b"".join(map(frame, some))


def holes(copy: bytes, joined: list[bytes]) -> list[int]:
    """Return the offset of each damaged stretch of one copy that the payloads joined from both do not fill."""
    found = []
    for start, end in damaged_spans(copy):
        before, after = next(reversed(payloads(copy[:start])), None), next(iter(payloads(copy[end:])), None)
        first = 0 if before is None else joined.index(before) + 1
        stop = len(joined) if after is None else len(joined) - 1 - joined[::-1].index(after)
        if sum(HEADER_BYTES + len(payload) for payload in joined[first:stop]) < end - start:
            found.append(start)
    return found
