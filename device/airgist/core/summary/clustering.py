"""Finds the stories of a day that are the same story, however each bulletin worded it."""

from array import array
from heapq import heappop, heappush
from math import log

from airgist.core.summary.boundaries import StoryCutter
from airgist.core.summary.story import MEANING_LENGTH, Story, dot
from airgist.core.text.spans import WordSpan

SAME = 0.12  # cosine between two clusters
# Where the reader gives meanings, a cosine between them of NEUTRAL_MEANING leaves it to the words.
# Long stories are more alike by chance, so that cosine rises with the logarithm of the shorter one's length.
MEANING, NEUTRAL_MEANING, NEUTRAL_RISE, MOST_NEUTRAL = 0.6, 0.28, 0.14, 0.72
OTHER_KIND = 0.08  # talk often names someone who is in the news for another reason
NEXT_ITEM = 0.12  # a bulletin puts like items together, and the reader has just told these two apart
_BRIEF_WORDS = 40
MEMBERS_ALIKE, _MEMBERS_COMPARED = 0.04, 4  # the least likeness between two clusters' members, at the median
ROUNDS = 2
ECHO = 6.0  # of rarity: about two uncommon words
ECHO_EVIDENCE = 6.0  # nats
_SCRAP_WORDS = 25
_MOST_ECHOES = 8
_KEY_TERMS = 100  # of a cluster; they are what it is compared by
_MOST_CANDIDATES = 30
_COMMON, _LEAST_RARITY = -5, 0.5  # rarity is in nats below this background log probability
_PRIOR_STORIES = 20  # so that a term in both of two stories still counts


def clusters(stories: list[Story]) -> list[list[tuple[int, Story]]]:
    """Return each cluster's pieces in order, each with the index of the story that it is part of.

    Short items read by one voice often run together, so the stories are cut finer: first by their own words,
    then again by which cluster each sentence echoes. A piece like nothing else goes back to its neighbour.
    """
    echoes: dict[str, dict[int, list[int]]] = {}  # for each rare term and group, the stories that hold it
    for _ in range(ROUNDS):
        pieces = [(i, piece) for i, story in enumerate(stories) for piece in _pieces(story, _echoed(story, i, echoes))]
        groups, echoes = alike([piece for _, piece in pieces]), {}
        for number, group in enumerate(groups):
            for i, piece in (pieces[k] for k in group):
                for term in piece.counts:
                    echoes.setdefault(term, {}).setdefault(number, []).append(i)
    homes = [{pieces[k][0] for k in group} for group in groups]
    group_of = _inseparable_joined(pieces, groups, homes)
    _rejoin_singles(pieces, group_of, [len(some) > 1 for some in homes])
    found: dict[int, list[tuple[int, Story]]] = {}
    for k, numbered in enumerate(pieces):
        found.setdefault(group_of[k], []).append(numbered)
    return [found[number] for number in sorted(found)]


def _inseparable_joined(pieces: list[tuple[int, Story]], groups: list[list[int]], homes: list[set[int]]) -> list[int]:
    """Return each piece's group. Two clusters that never air apart are one, and so are a cluster and its scraps."""
    group_of = [0] * len(pieces)
    for number, group in enumerate(groups):
        for k in group:
            group_of[k] = number
    for k in range(1, len(pieces)):
        for own, other in ((group_of[k], group_of[k - 1]), (group_of[k - 1], group_of[k])):
            if own != other and pieces[k][0] == pieces[k - 1][0] and len(homes[own]) > 1:
                is_scrap = homes[own] < homes[other] and max(pieces[j][1].n_words for j in groups[own]) < _SCRAP_WORDS
                if is_scrap or homes[own] == homes[other]:
                    group_of = [other if number == own else number for number in group_of]
                    break
    return group_of


def _rejoin_singles(pieces: list[tuple[int, Story]], group_of: list[int], recurs: list[bool]) -> None:
    """Give each piece that airs once to the piece before it, or to the one after if that recurs and is more like."""
    for k, (i, piece) in enumerate(pieces):
        neighbours = [j for j in (k - 1, k + 1) if 0 <= j < len(pieces) and pieces[j][0] == i]
        neighbours = [j for j in neighbours if j < k or recurs[group_of[j]]]
        if neighbours and not recurs[group_of[k]]:
            vector = piece.vector(piece.counts)
            nearest = max(neighbours, key=lambda j: (dot(vector, pieces[j][1].vector(pieces[j][1].counts)), -j))
            group_of[k] = group_of[nearest]


def _echoed(story: Story, own: int, echoes: dict[str, dict[int, list[int]]]) -> list[int | None]:
    """Return for each sentence the group whose pieces in other stories share most with it, if any shares enough."""
    found: list[int | None] = []
    for span in story.spans:
        shared: dict[int, float] = {}
        for term in story.bag(span):
            groups = echoes.get(term, {})
            if len(groups) > _MOST_ECHOES:
                continue
            for number, holders in groups.items():
                if holders[0] != own or holders[-1] != own:
                    shared[number] = shared.get(number, 0.0) + _rarity(story, term) / len(groups) ** 0.5
        best = max(shared, key=lambda number: (shared[number], -number)) if shared else None
        found.append(best if best is not None and shared[best] > ECHO else None)
    return found


def _rarity(story: Story, term: str) -> float:
    return max(_LEAST_RARITY, _COMMON - log(story.background[term]))


def _pieces(story: Story, echoed: list[int | None]) -> list[Story]:
    cutter, cuts, last = StoryCutter(story.span.first, eager=True), [], None
    for span, group in zip(story.spans, echoed):
        evidence = 0.0
        if group is not None and last is not None:
            evidence = -ECHO_EVIDENCE if group == last else ECHO_EVIDENCE
        cuts += cutter.feed(story.transcript, span, evidence)
        last = last if group is None else group
    cuts += cutter.flush()
    groups: list[list[WordSpan]] = [[]]
    for span in story.spans:
        if span.first in cuts:
            groups.append([])
        groups[-1].append(span)
    return [Story(story.transcript, spans) for spans in groups]


def alike(stories: list[Story]) -> list[list[int]]:
    """Join the two most alike groups until none are alike, and return the indices of each, in order."""
    weights = _weights(stories)
    members: dict[int, list[int]] = {}
    vectors: dict[int, dict[str, float]] = {}
    meanings: dict[int, _Meaning] = {}
    holders: dict[str, set[int]] = {}
    pairs: list[tuple[float, int, int]] = []

    def enter(number: int, indices: list[int]) -> None:
        vector = _vector([weights[i] for i in indices])
        meaning = meanings[number] = _Meaning([stories[i] for i in indices])
        shared: dict[int, int] = {}
        for term in vector:
            for other in holders.setdefault(term, set()):
                shared[other] = shared.get(other, 0) + 1
            holders[term].add(number)
        fewest_shared = 1 if meaning.vector else 2
        for _, other in sorted([(-n, other) for other, n in shared.items() if n >= fewest_shared])[:_MOST_CANDIDATES]:
            likeness = dot(vector, vectors[other]) + meaning.gain(meanings[other])
            if meaning.vector and meaning.kind == "news" and indices == [members[other][-1] + 1]:
                likeness -= NEXT_ITEM
            if likeness > SAME:
                heappush(pairs, (-likeness, other, number))
        members[number], vectors[number] = indices, vector

    for i in range(len(stories)):
        enter(i, [i])
    singles = [(vectors[i], meanings[i]) for i in range(len(stories))]
    number = len(stories)
    while pairs:
        _, a, b = heappop(pairs)
        if a in members and b in members and _are_members_alike(singles, members[a], members[b]):
            for joined in (a, b):
                del meanings[joined]
                for term in vectors.pop(joined):
                    holders[term].remove(joined)
            enter(number, sorted(members.pop(a) + members.pop(b)))
            number += 1
    return sorted(members.values())


def _are_members_alike(singles: "list[tuple[dict[str, float], _Meaning]]", some: list[int], others: list[int]) -> bool:
    """Tell whether read clusters are alike throughout. Two items that ran together would otherwise join theirs."""
    if not singles[some[0]][1].vector:
        return True
    pairs = [(singles[i], singles[j]) for i in some[:_MEMBERS_COMPARED] for j in others[:_MEMBERS_COMPARED]]
    likenesses = sorted(dot(a[0], b[0]) + a[1].gain(b[1]) for a, b in pairs)
    return likenesses[(len(likenesses) - 1) // 2] > MEMBERS_ALIKE


class _Meaning:
    """The mean of some stories' meanings. It is not scaled up, so a cluster draws in no more for being large."""

    def __init__(self, stories: list[Story]) -> None:
        meanings = [meaning for meaning in (story.meaning for story in stories) if meaning]
        self.vector = array("f", [sum(column) / len(meanings) / MEANING_LENGTH for column in zip(*meanings)])
        rise = NEUTRAL_RISE * log(max(1, sum(story.n_words for story in stories) / len(stories) / _BRIEF_WORDS))
        self.neutral = min(MOST_NEUTRAL, NEUTRAL_MEANING + rise)
        self.kind = stories[0].kind

    def gain(self, other: "_Meaning") -> float:
        """Return what meaning adds to the likeness of two clusters' words, or 0 if either is unread."""
        if not self.vector or not other.vector:
            return 0.0
        gain = MEANING * (sum([a * b for a, b in zip(self.vector, other.vector)]) - min(self.neutral, other.neutral))
        return gain if self.kind == other.kind else gain - OTHER_KIND


def _weights(stories: list[Story]) -> list[dict[str, float]]:
    """Weigh each story's terms. One that runs through the day, such as the town's name, tells no story apart."""
    spread: dict[str, int] = {}
    for story in stories:
        for term in story.counts:
            spread[term] = spread.get(term, 0) + 1
    return [
        {
            term: (1 + log(count)) * _rarity(story, term) * log((len(stories) + _PRIOR_STORIES) / spread[term])
            for term, count in story.counts.items()
        }
        for story in stories
    ]


def _vector(members: list[dict[str, float]]) -> dict[str, float]:
    total: dict[str, float] = {}
    for weights in members:
        for term, weight in weights.items():
            total[term] = total.get(term, 0.0) + weight
    best = sorted(total, key=lambda term: (-total[term], term))[:_KEY_TERMS]
    length = sum(total[term] ** 2 for term in best) ** 0.5
    return {term: total[term] / length for term in best}
