"""Position, and the methods that compare TF-IDF vectors."""

from heapq import heapify, heappop, heappush

from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.story import Story, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MMR_PENALTY = 0.5
_LENGTH_POWER = 0.6  # of the cost in the submodular gain; 1 would favour fragments
_DIVERSITY = 1.0


def lead(story: Story, _: Settings) -> list[float]:
    return [-float(i) for i in range(len(story.spans))]


def vsm(story: Story, _: Settings) -> list[float]:
    whole = story.vector(story.counts)
    return [dot(story.vector(story.bag(span)), whole) for span in story.spans]


def mmr(story: Story, settings: Settings) -> list[float]:
    relevance = vsm(story, settings)
    vectors = [story.vector(story.bag(span)) for span in story.spans]
    nearest = [0.0] * len(vectors)
    holders: dict[str, list[int]] = {}
    for i, vector in enumerate(vectors):
        for term in vector:
            holders.setdefault(term, []).append(i)

    def take(i: int) -> None:
        similarities: dict[int, float] = {}
        for term, weight in vectors[i].items():
            for j in holders[term]:
                similarities[j] = similarities.get(j, 0.0) + weight * vectors[j][term]
        for j, similarity in similarities.items():
            nearest[j] = max(nearest[j], similarity)

    return greedy(len(vectors), lambda i: relevance[i] - _MMR_PENALTY * nearest[i], take)


def submodular(story: Story, _: Settings) -> list[float]:
    """Score by coverage, which counts each term once, and diversity, which gives more uses a square root's return."""
    whole = story.vector(story.counts)
    bags = [story.bag(span) for span in story.spans]
    used: dict[str, int] = {}

    def gain(i: int) -> float:
        total = 0.0
        for term, count in bags[i].items():
            before = used.get(term, 0)
            coverage = 0 if before else 1
            total += whole[term] * (coverage + _DIVERSITY * ((before + count) ** 0.5 - before**0.5))
        return total / (story.spans[i].stop - story.spans[i].first) ** _LENGTH_POWER

    def take(i: int) -> None:
        for term, count in bags[i].items():
            used[term] = used.get(term, 0) + count

    return greedy(len(bags), gain, take)


def greedy(n_sentences: int, gain: "Callable[[int], float]", take: "Callable[[int], None]") -> list[float]:
    """Return each sentence's gain at its turn. Gains only fall, so a stale one is a bound and few are redone."""
    heap = [(-gain(i), i) for i in range(n_sentences)]
    heapify(heap)
    scores = [0.0] * n_sentences
    while heap:
        i = heappop(heap)[1]
        entry = -gain(i), i
        if heap and entry > heap[0]:
            heappush(heap, entry)
        else:
            scores[i] = -entry[0]
            take(i)
    return scores
