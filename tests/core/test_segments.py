from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.summarise import cut_stories, summarise
from airgist.core.text.segments import Segment, flag_adverts, tidy, with_adverts
from airgist.core.text.sentences import sentences
from airgist.core.text.spans import SampleSpan
from tests.core.made_up import WORD_SAMPLES, quotes, transcript


def made(*spans):
    segments, start = [], 0
    for kind, seconds in spans:
        segments.append(Segment(start, start + seconds * 16000, kind))
        start = segments[-1].end
    return segments


def shown(segments):
    return [(s.kind, (s.end - s.start) // 16000) + (("advert",) if s.advert else ()) for s in segments]


def test_a_pause_under_two_seconds_belongs_to_the_segment_around_it():
    segments = made(("noise", 1), ("speech", 5), ("noise", 1), ("speech", 5), ("noise", 1), ("noise", 1), ("music", 9))
    assert shown(tidy(segments)) == [("speech", 12), ("noise", 2), ("music", 9)]


def test_a_late_advert_label_cuts_the_segments_it_covers():
    labelled = with_adverts(
        made(("speech", 10), ("music", 10)), [SampleSpan(80000, 200000), SampleSpan(128000, 240000)]
    )
    assert shown(tidy(labelled)) == [("speech", 5), ("speech", 5, "advert"), ("music", 5, "advert"), ("music", 5)]


def test_an_advert_never_joins_the_sentence_before_it_or_the_summary():
    words = transcript("The river rose Buy sofas today. It fell.")
    flag_adverts(words, with_adverts(made(("speech", 9)), [SampleSpan(3 * WORD_SAMPLES, 6 * WORD_SAMPLES)]))
    assert quotes(words, sorted(summarise(cut_stories(words, sentences(words)), Length(ratio=1), Settings()))) == [
        "The river rose",
        "It fell.",
    ]
