"""`airgist evaluate` scores results against references."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from airgist.errors import AirgistError
from airgist_host.commands.options import AsJson, with_shared_options
from airgist_host.messages import printable

if TYPE_CHECKING:
    from airgist.analysis.choices import Choices
    from airgist_host.inputs.loader import Loader

app = typer.Typer(
    help="Score words, summaries and partitions against references.", no_args_is_help=True, rich_markup_mode=None
)
_Row = Mapping[str, str | float | None]  # of a table, by the names of its columns
_SCORED_RATIO = 0.1  # of a document's words, unless --ratio is given
Documents = Annotated[Path, Argument(help="A folder, or a JSON Lines file, of documents with references.")]


@app.command()
@with_shared_options
def words(
    loader: "Loader",
    choices: "Choices",
    reference: Annotated[Path, Argument(help="A folder of NAME.txt, or a .txt, .stm, .trn, .ctm or subtitle file.")],
    files: Annotated[list[Path], Argument(help="Audio to recognise, or what was recognised.")],
    exact: Annotated[
        bool, Option("--exact", help="Fold only case, as sclite does. The default for .ctm and .trn.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Score the word error rate of the transcript and of the summary, by condition."""
    from airgist_host.evaluation.alignment import CORRECT, DELETED, INSERTED, SUBSTITUTED
    from airgist_host.evaluation.pairing import UTTERANCE_SUFFIXES, pairs
    from airgist_host.evaluation.words import count_errors
    from airgist_host.results import summarise_recording

    exact = exact or all(file.suffix.lower() in (".ctm", *UTTERANCE_SUFFIXES) for file in files)
    counts = count_errors(
        pairs(reference, files, lambda file: summarise_recording(loader.read(file, choices), choices, loader.analyst)),
        exact,
    )
    if not counts:
        raise AirgistError(f"{reference}: holds no words.")
    rows: list[_Row] = [
        {
            "condition": name,
            "words": whole.n_words,
            "correct": whole[CORRECT],
            "substituted": whole[SUBSTITUTED],
            "deleted": whole[DELETED],
            "inserted": whole[INSERTED],
            "wer": whole.percent,
            "summary_words": summary.n_words,
            "summary_wer": summary.percent,
        }
        for name, (whole, summary) in counts.items()
    ]
    _print(rows, as_json)


@app.command()
@with_shared_options
def summaries(
    loader: "Loader",
    choices: "Choices",
    documents: Documents,
    n_words: Annotated[
        int | None, Option("--words", min=1, metavar="N", help="Score the best N words instead.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score ROUGE-1, -2 and -L F of summaries cut to --ratio, which is 0.1 unless given."""
    from airgist_host.evaluation.documents import read_documents
    from airgist_host.evaluation.summaries import ROUGES, rouge, within_budget
    from airgist_host.results import summarise_recording

    ratio, scores = choices.length.ratio or _SCORED_RATIO, []
    for document in read_documents(documents, "summary"):
        recording = document.recording(loader, choices)
        budget = n_words or max(1, int(ratio * len(recording.transcript)))
        choices.length.ratio = max(ratio, budget / max(1, len(recording.transcript)))
        scores.append(
            rouge(document.summary, within_budget(summarise_recording(recording, choices, loader.analyst), budget))
        )
    _print([_means(ROUGES, scores)], as_json)


@app.command()
@with_shared_options
def keywords(loader: "Loader", choices: "Choices", documents: Documents, as_json: AsJson = False) -> None:
    """Score the precision, recall and F1 of the key words."""
    from airgist_host.evaluation.documents import read_documents
    from airgist_host.evaluation.summaries import keyword_scores
    from airgist_host.results import summarise_recording

    scores = [
        keyword_scores(
            document.keywords,
            summarise_recording(document.recording(loader, choices), choices, loader.analyst).keywords,
        )
        for document in read_documents(documents, "keywords")
    ]
    _print([_means(("precision", "recall", "f1"), scores)], as_json)


@app.command()
@with_shared_options
def retrieval(loader: "Loader", choices: "Choices", documents: Documents, as_json: AsJson = False) -> None:
    """Score how well its title finds each document, from its transcript and from its summary."""
    from airgist_host.evaluation.documents import read_documents
    from airgist_host.evaluation.retrieval import reciprocal_and_mean_rank
    from airgist_host.results import summarise_recording

    titled = read_documents(documents, "title")
    texts: dict[str, list[str]] = {"transcript": [], "summary": [], "summary and key words": []}
    for document in titled:
        result = summarise_recording(document.recording(loader, choices), choices, loader.analyst)
        summary = [passage.text for passage in result.passages]
        for side, parts in zip(
            texts.values(), (result.recording.transcript.texts, summary, summary + result.keywords), strict=True
        ):
            side.append(" ".join(parts))
    ranks = {name: reciprocal_and_mean_rank([d.title for d in titled], side) for name, side in texts.items()}
    _print(
        [
            {"index": name, "documents": len(titled), "mrr": round(reciprocal, 3), "mean_rank": round(mean, 2)}
            for name, (reciprocal, mean) in ranks.items()
        ],
        as_json,
    )


@app.command()
@with_shared_options
def partition(
    loader: "Loader",
    reference: Annotated[Path, Argument(help="Lines of: start end kind, in seconds.")],
    file: Annotated[Path, Argument(help="The audio.")],
    as_json: AsJson = False,
) -> None:
    """Score the share of the time that got the right kind."""
    from airgist_host.evaluation.partition import accuracies, confusion, parse_labels
    from airgist_host.inputs.transcripts.formats import naming, read_text

    with naming(reference):
        labels = parse_labels(read_text(reference))
    if not labels or not (counts := confusion(labels, loader.read(file).segments)):
        raise AirgistError(f"{reference}: labels no part of {file}.")
    five, two = accuracies(counts)
    _print([{"five_classes": round(100 * five, 2), "speech_or_not": round(100 * two, 2)}], as_json)


def _means(names: tuple[str, ...], scores: list[list[float]]) -> _Row:
    means = (round(fmean(column), 2) for column in zip(*scores, strict=True))
    return {"documents": len(scores), **dict(zip(names, means, strict=True))}


def _print(rows: Sequence[_Row], as_json: bool) -> None:
    if as_json:
        print("\n".join(map(json.dumps, rows)))
        return
    lines = [
        [name.replace("_", " ") for name in rows[0]],
        *([printable("-" if v is None else str(v)) for v in row.values()] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True)))
