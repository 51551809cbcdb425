from airgist.core.summary.boundaries import LOOK_AHEAD_WORDS, MOST_WORDS, StoryCutter
from airgist.core.summary.digest import digest
from airgist.core.summary.methods import vectors
from airgist.core.summary.methods.settings import Length
from airgist.core.summary.summarise import cut_stories
from airgist.core.text.sentences import sentences
from airgist.core.text.spans import WordSpan
from tests.core.made_up import story, transcript

FLOOD = "The river flood reached the valley bridge. Flood water closed the valley road and the river bridge. "
STRIKE = "The train drivers began a railway strike. The union said drivers want pay and the strike stops train lines. "
SEALS = "Grey seal pups crowd the island beach. Scientists counted seal pups on the beach of the island. "


def openings(text):
    words = transcript(text)
    return [each.spans[0][0] for each in cut_stories(words, sentences(words))]


def test_stories_are_cut_where_the_words_change():
    assert openings(FLOOD * 4 + STRIKE * 4 + SEALS * 4) == [0, 68, 144]


def test_one_subject_is_one_story():
    assert openings(FLOOD * 20) == [0]


def test_a_jingles_worth_of_silence_helps_a_doubtful_cut():
    first, second = (
        FLOOD * 2,
        "The river police found a boat. A boat crew rowed to a farm and fed a cow. Crew slept at a farm in a barn. ",
    )
    assert openings(first + second) == [0]
    assert openings(first.replace(". ", ". | ") + "| " * 8 + second) == [0, 34]


def test_a_cut_comes_out_within_the_look_ahead():
    words, cutter = transcript(FLOOD * 4 + STRIKE * 40), StoryCutter()
    known_at = [span[1] for span in sentences(words) if cutter.feed(words, span)]
    assert len(known_at) == 1
    assert known_at[0] <= 68 + LOOK_AHEAD_WORDS + 20


def test_no_story_is_endless():
    words, cutter, cuts = transcript(FLOOD * 2), StoryCutter(), []
    for name in ("texts", "stems", "backgrounds", "flags", "starts", "ends"):
        setattr(words, name, Looping(getattr(words, name)))
    for first in range(0, 2 * MOST_WORDS, 17):
        cuts += cutter.feed(words, WordSpan(first, first + 17))
    cuts = [0] + cuts + cutter.flush() + [2 * MOST_WORDS]
    assert max(b - a for a, b in zip(cuts, cuts[1:])) <= MOST_WORDS


class Looping:
    """A column that goes round and round, since a microcontroller's heap would not hold it written out."""

    def __init__(self, column):
        self._column = column

    def __getitem__(self, i):
        return self._column[i % len(self._column)]


def test_the_digest_has_each_story_once_with_what_was_new_later():
    update = FLOOD + "Army helicopters lifted twelve farmers to safety at dusk."
    day = [story(text) for text in (STRIKE, FLOOD, SEALS, update, STRIKE, FLOOD)]
    entries = digest(day)
    assert [[opening.story for opening in entry.airings] for entry in entries] == [[1, 3, 5], [0, 4], [2]]
    assert [day[quote.story].transcript.quote(*quote.span)[:4] for quote in entries[0].later] == ["Army"]


def test_what_does_not_fit_the_reading_time_is_listed_without_quotes():
    entries = digest([story(text) for text in (STRIKE, FLOOD, SEALS, FLOOD)], minutes=0.1)
    assert [bool(entry.summary) for entry in entries] == [True, False, False]
    assert all(entry.keywords and entry.headline.span for entry in entries)


REPORT = (
    "The mayor spoke to reporters at the town hall. The river flood reached the old valley bridge. "
    "Army helicopters lifted twelve farmers from the flood. Engineers fear that the river dam has cracks. "
    "Shops in the valley have lost all power."
)


def quoted(**options):
    day = [story(REPORT)]
    return [day[0].transcript.quote(*quote.span) for entry in digest(day, **options) for quote in entry.summary]


def test_the_digest_ranks_by_the_method_given():
    def last_first(stories, settings, _):
        return [[-score for score in vectors.lead(each, settings)] for each in stories]

    assert quoted(rank=last_first, length=Length(per_minute=0.3)) == ["Shops in the valley have lost all power."]


def test_every_part_of_the_length_changes_the_digest():
    assert len(quoted()) == 3
    assert len(quoted(length=Length(per_minute=0.5))) == 2
    assert [len(quoted(length=Length(ratio=ratio))) for ratio in (0.1, 1)] == [1, 5]
    assert {len(text.split()) for text in quoted(length=Length(ngram=4))} == {4}
    assert quoted(length=Length(min_score=99)) == []


def test_an_airing_spans_all_its_words():
    assert [airing.span for airing in digest([story(FLOOD), story(FLOOD * 2)])[0].airings] == [(0, 17), (0, 34)]
