"""`airgist train` fits the svm method to the owner's references."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from airgist.errors import AirgistError
from airgist_host.commands.options import with_shared_options

if TYPE_CHECKING:
    from airgist_host.inputs.loader import Loader

_WANTED_SHARE = 0.12  # of a document's sentences: those most like its reference are the ones to choose
_FEWEST_SENTENCES = 4


@with_shared_options
def train(
    loader: "Loader",
    documents: Annotated[
        list[Path], Argument(help="Folders, or JSON Lines files, of documents with summaries or titles.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the weights, for --svm.")],
) -> None:
    """Train the svm method on your own references."""
    from airgist.analysis.ranking import svm
    from airgist.analysis.ranking.features import features
    from airgist.analysis.ranking.ranker import Archive, Context
    from airgist.core.summary.methods.settings import Settings
    from airgist_host.evaluation.documents import read_documents
    from airgist_host.evaluation.summaries import rouge

    examples = []
    for document in (d for path in documents for d in read_documents(path, "summary", "title")):
        recording = document.recording(loader)
        if not (story := loader.analyst.read_as_one(recording.speech)):
            continue
        fits = [sum(rouge(f"{document.title} {document.summary}", story.transcript.quote(*s))[:2]) for s in story.spans]
        if len(fits) >= _FEWEST_SENTENCES and story.counts and max(fits) > min(fits):
            least = sorted(fits)[-max(1, round(_WANTED_SHARE * len(fits)))]
            examples.append((story, recording.sound, [fit >= least and fit > min(fits) for fit in fits]))
    if not examples:
        raise AirgistError(f"no document has {_FEWEST_SENTENCES} sentences and words in common with its reference.")
    archive = Archive([story for story, _, _ in examples])
    found = [features(story, Settings(), Context(archive, sound)) for story, sound, _ in examples]
    out.write_text(json.dumps(svm.train(found, [wanted for _, _, wanted in examples]), indent=1) + "\n")
    print(f"Trained on {len(examples)} documents. Use it with: --method svm --svm {out}")
