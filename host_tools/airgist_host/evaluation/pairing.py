"""Matches references with what was recognised, whatever the format of each."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from airgist.core.units import to_seconds
from airgist.errors import AirgistError
from airgist_host.analysis import Result
from airgist_host.evaluation import nist
from airgist_host.evaluation.words import Pair, ScoredWord
from airgist_host.inputs.transcripts import ctm, formats
from airgist_host.inputs.transcripts.formats import naming, read_text

UTTERANCE_SUFFIXES = (".trn", ".ref", ".hyp")
Summarise = Callable[[Path], Result]


def pairs(reference: Path, files: list[Path], summarise: Summarise) -> Iterator[Pair]:
    """Pair the files with their references. A folder holds each as NAME.stm or NAME.txt, or as subtitles."""
    if reference.is_dir():
        for file in files:
            beside = [reference / (file.stem + suffix) for suffix in (".stm", *sorted(formats.SUFFIXES, reverse=True))]
            if not (own := next((path for path in beside if path.exists() and not path.samefile(file)), None)):
                raise AirgistError(f"{reference}: has no {file.stem}.txt or {file.stem}.stm for {file}.")
            yield from pairs(own, [file], summarise)
    elif reference.suffix.lower() == ".stm":
        yield from _by_time(reference, files, summarise)
    elif len(files) > 1:
        raise AirgistError(f"{reference}: is the reference of one file. For several, name a folder or an .stm file.")
    elif reference.suffix.lower() in UTTERANCE_SUFFIXES:
        yield from _by_utterance(reference, files[0])
    elif reference.suffix.lower() == files[0].suffix.lower() == ".ctm":
        said, hypothesis = _channels(reference), _channels(files[0])
        yield from (
            Pair(" ".join(w.text for w in said.get(key, []) if not w.alternative.way), hypothesis.get(key, []))
            for key in said | hypothesis
        )
    elif reference.suffix.lower() in formats.SUFFIXES:
        yield Pair(" ".join(formats.read_transcript(reference).transcript.texts), _scored_words(summarise(files[0])))
    else:
        raise AirgistError(
            f"{reference}: is not a reference. Give a folder, or a .txt, .stm, .trn, .ctm or subtitle file."
        )


def _scored_words(result: Result) -> list[ScoredWord]:
    transcript = result.recording.transcript
    passages = {i: passage.rank for passage in result.passages for i in range(*passage.span)}
    return [
        ScoredWord(text, to_seconds(transcript.starts[i] + transcript.ends[i]) / 2, passages.get(i))
        for i, text in enumerate(transcript.texts)
    ]


def _channels(path: Path) -> dict[tuple[str, str], list[ScoredWord]]:
    channels = defaultdict(list)
    with naming(path):
        for mark in ctm.marks(read_text(path)):
            channels[mark.recording.lower(), mark.channel.lower()].append(
                ScoredWord(mark.text, mark.start_s + mark.duration_s / 2, None, mark.alternative)
            )
    return dict(channels)


def _by_utterance(reference: Path, file: Path) -> Iterator[Pair]:
    with naming(reference):
        said = nist.utterances(read_text(reference))
    with naming(file):
        hypothesis = nist.utterances(read_text(file))
    if unknown := hypothesis.keys() - said.keys():
        raise AirgistError(f"{file}: utterance {min(unknown)} is not in {reference}.")
    return (Pair(text, list(map(ScoredWord, hypothesis.get(name, "").split()))) for name, text in said.items())


def _by_time(reference: Path, files: list[Path], summarise: Summarise) -> Iterator[Pair]:
    turns = defaultdict(list)
    with naming(reference):
        for turn in nist.turns(read_text(reference)):
            turns[turn.recording, turn.channel].append(turn)
    names = {name for name, _ in turns}
    marked = [file for file in files if file.suffix.lower() == ".ctm"]
    hypothesis = {key: words for file in marked for key, words in _channels(file).items()}
    if unknown := hypothesis.keys() - turns.keys():
        raise AirgistError(f"{reference}: has no recording and channel {' '.join(min(unknown))}.")
    if marked:
        for key, some in turns.items():
            yield from _in_turns(some, hypothesis.get(key, []))
    for file in (file for file in files if file not in marked):
        name = min(names) if len(names) == len(files) == 1 else file.stem.lower()
        if name not in names:
            raise AirgistError(f"{reference}: has no recording named {file.stem}.")
        own, result = [turn for key, some in turns.items() if key[0] == name for turn in some], summarise(file)
        if result.recording.n_samples is None:
            yield Pair(
                " ".join(turn.text or "" for turn in sorted(own, key=lambda turn: turn.start_s)), _scored_words(result)
            )
        else:
            yield from _in_turns(own, _scored_words(result))


def _in_turns(turns: list[nist.Turn], hypothesis: list[ScoredWord]) -> Iterator[Pair]:
    """Give each word to the first turn that ends after its middle, or else to the last."""
    turns = sorted(turns, key=lambda turn: turn.start_s)
    shares: list[list[ScoredWord]] = [[] for _ in turns]
    i = 0
    for word in hypothesis:
        while i < len(turns) - 1 and turns[i].end_s <= word.middle_s:
            i += 1
        shares[i].append(word)
    return (Pair(t.text, share, t.conditions) for t, share in zip(turns, shares, strict=True) if t.text is not None)
