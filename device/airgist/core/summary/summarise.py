"""From a transcript's sentences to its stories, and from their scores to a summary."""

from airgist.core.summary.boundaries import StoryCutter
from airgist.core.summary.methods.acoustic import ngrams
from airgist.core.summary.methods.gist import gist
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.selection import best_first, by_length, by_quota
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import ADVERT, PATTER, REFINED, Transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # Scores for each story's sentences, which compare across the stories.
    Rank = Callable[[list[Story], Settings, Length], list[list[float]]]


def cut_stories(
    transcript: Transcript, sentences: list[WordSpan], voice_evidence: "Callable[[int], float] | None" = None
) -> list[Story]:
    """Return the stories. Adverts, greetings and sign-offs belong to no story."""
    cutter, cuts = StoryCutter(), set()
    for first, stop in sentences:
        if not transcript.flags[first] & ADVERT:
            evidence = voice_evidence(first) if voice_evidence else 0.0
            cuts.update(cutter.feed(transcript, WordSpan(first, stop), evidence))
    cuts.update(cutter.flush())
    groups: list[list[WordSpan]] = [[]]
    for span in sentences:
        if span.first in cuts:
            groups.append([])
        if not transcript.flags[span.first] & (ADVERT | PATTER) and transcript.quote(*span):
            groups[-1].append(span)
    return [Story(transcript, spans) for spans in groups if spans]


def summarise(stories: list[Story], length: Length, settings: Settings, rank: "Rank" = gist) -> list[WordSpan]:
    """Return the chosen passages, best first."""
    if not stories:
        return []
    transcript = stories[0].transcript
    if length.ngram:
        candidates = [ngrams(story, length.ngram, settings) for story in stories]
    else:
        candidates = list(zip([story.spans for story in stories], rank(stories, settings, length)))
    spans = [span for some, _ in candidates for span in some]
    scores = [score for _, some in candidates for score in some]
    ranked = [spans[i] for i in best_first(scores) if length.min_score is None or scores[i] >= length.min_score]
    # After a second pass, what it has recognised comes first: the rest has had no such test.
    refined = {span for span in ranked if transcript.flags[span.first] & transcript.flags[span.stop - 1] & REFINED}
    ranked = [span for span in ranked if span in refined] + [span for span in ranked if span not in refined]
    if length.ratio is None:
        return by_quota(transcript, [story.spans for story in stories], ranked, length.per_minute)
    return by_length(transcript, ranked, length.ratio * len(transcript))
