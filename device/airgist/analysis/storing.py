"""Makes the records in which a card keeps a block's labels and stories. `restoring` reads them back."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

from airgist.analysis.blocks import Block
from airgist.analysis.choices import Choices
from airgist.analysis.labels import flagged_spans
from airgist.analysis.speech import samples_of
from airgist.analysis.summaries import Summary, choose_quotes, spare_quotes, summaries_of
from airgist.card.records import LabelsRecord, StoryRecord
from airgist.card.steps import TICK_SAMPLES
from airgist.core.text import confidence
from airgist.core.text.spans import SampleSpan, WordSpan
from airgist.core.text.words import ADVERT, PATTER


def block_records(run: str, block: Block, choices: Choices) -> Iterator[LabelsRecord | StoryRecord]:
    """Yield the labels first: if a power cut comes before a story's record, its words are found to be untold."""
    words = block.speech.transcript
    start, end = samples_of(words, WordSpan(0, block.n_words))
    yield LabelsRecord(
        type="labels",
        start=start,
        end=end,
        adverts=[(run, *span) for span in flagged_spans(words, ADVERT, block.n_words)],
        patter=list(flagged_spans(words, PATTER, block.n_words)),
        method=choices.settings.method,
        per_minute=choices.length.per_minute,
    )
    for summary in summaries_of(block.stories, choose_quotes(block.stories, block.speech, choices)):
        yield story_record(summary, samples_of(words, summary.story.span), spare_quotes(summary, choices))


def story_record(summary: Summary, span: SampleSpan, spares: Sequence[WordSpan] = ()) -> StoryRecord:
    """Make a story's record. The start of its span is its id, so a revision is given the span that it had."""
    story, words = summary.story, summary.story.transcript

    def ticks(some: WordSpan) -> tuple[int, int]:
        first, last = (round((position - span.start) / TICK_SAMPLES) for position in samples_of(words, some))
        return first, last - first

    def standing(quote: WordSpan) -> int:
        return int(100 * (story.standing_of(quote) or 0))

    record = StoryRecord(
        type="story",
        start=span.start,
        end=span.end,
        keywords=summary.keywords,
        summary=[(*ticks(quote), _percent(confidence.of_passage(words, *quote))) for quote in summary.quotes],
        headline=ticks(summary.headline),
        kind=story.kind,
    )
    if story.meaning:
        record["meaning"] = b64encode(story.meaning).decode()
        record["standings"] = list(map(standing, summary.quotes))
    if spares:
        record["spare"] = (*ticks(spares[0]), standing(spares[0]))
    return record


def _percent(share: float | None) -> int | None:
    return None if share is None else round(100 * share)
