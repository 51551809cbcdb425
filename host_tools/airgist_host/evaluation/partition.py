"""Scores a partition against a label file: `start end kind` a line, as Audacity exports it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from airgist.core.text.segments import KINDS, SPOKEN_KINDS, Segment
from airgist.core.units import to_samples
from airgist_host.inputs.transcripts.faults import LATEST_S, BadLine

_NUMBER = r"(\d+(?:[.,]\d+)?(?:e[+-]\d\d?)?)"
_LINE = re.compile(rf"{_NUMBER}\s*([\s;,])\s*{_NUMBER}\s*\2\s*([a-z][a-z_ -]*?)[\s;,]*")


class Labelled(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def kind(self) -> str: ...


def parse_labels(text: str) -> list[Segment]:
    segments: list[Segment] = []
    for number, line in enumerate(text.splitlines(), 1):
        plain = line.strip().lower().replace('"', "").replace("\t", " ")
        is_heading = (
            not segments
            and not re.match(r"\d+[.,;\s]+\d", plain)
            and not re.search(r"\d[,;\s]+(speech|music|noise|tele)", plain)
        )
        if not plain.strip(" ,;") or is_heading or plain.startswith(("#", "\\")):
            continue
        fields = _LINE.fullmatch(plain)
        kind = re.sub("[ -]", "_", fields[4]).replace("silence", "noise") if fields else None
        if not fields or kind not in KINDS:
            raise BadLine(number, line, f"should give start and end in seconds, then one of {', '.join(KINDS)}")
        start_s, end_s = (float(fields[i].replace(",", ".")) for i in (1, 3))
        if not start_s < end_s <= LATEST_S:
            raise BadLine(number, line, "has impossible times")
        segments.append(Segment(to_samples(start_s), to_samples(end_s), kind))
    return sorted(segments, key=lambda segment: segment.start)


def confusion(reference: Sequence[Labelled], found: Sequence[Labelled]) -> Counter[tuple[str, str]]:
    """Count the samples by their true kind and the kind found. What the reference leaves out is not scored."""
    counts: Counter[tuple[str, str]] = Counter()
    first = 0
    for true in reference:
        while first < len(found) and found[first].end <= true.start:
            first += 1
        for i in range(first, len(found)):
            if found[i].start >= true.end:
                break
            counts[true.kind, found[i].kind] += min(true.end, found[i].end) - max(true.start, found[i].start)
    return counts


def accuracies(counts: Counter[tuple[str, str]]) -> tuple[float, float]:
    """Return the accuracy of the five classes, and of speech against the rest."""
    exact = sum(n for (true, found), n in counts.items() if true == found)
    broad = sum(n for (true, found), n in counts.items() if (true in SPOKEN_KINDS) == (found in SPOKEN_KINDS))
    return exact / counts.total(), broad / counts.total()
