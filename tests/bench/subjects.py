"""Story boundaries in text that training never saw: excerpts joined with no mark, and five minutes on one subject."""

import argparse
from functools import partial
from itertools import pairwise

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.analysis.summaries import analyse
from airgist.core.text.words import ADVERT, NEWS
from airgist_models.reader.corpus import held_out_set, read_set
from tests.adverts import ADVERTS
from tests.bench.processes import table
from tests.bench.reading import flag, stories_in
from tests.inputs import DATA, typed

TOLERANCE_WORDS = 25  # ten seconds
FIVE_MINUTES = 750  # words
N_PROGRAMMES, N_STORIES = 12, 10


def n_words(sentences):
    return sum(len(sentence.split()) for sentence in sentences)


def excerpt(sentences, wanted, rng, from_the_top):
    """Return whole sentences that hold about `wanted` words."""
    ends = np.cumsum([len(sentence.split()) for sentence in sentences])
    first = 0 if from_the_top else rng.integers(1 + np.searchsorted(ends, ends[-1] - wanted))
    return sentences[first : 1 + np.searchsorted(ends, wanted + n_words(sentences[:first]))]


def told_openings(recording, kind, adverts=(0, 0), with_reader=True):
    """Return the first word of each story, when the kind of talk and the adverts are given."""
    transcript = flag(flag(recording.transcript, kind), ADVERT, *adverts)
    return [story.span.first for story in stories_in(transcript, with_reader)]


def product_openings(analyst, recording, *_):
    """Return the first word of each story as `summarize` finds it: in blocks, and judging the kinds of talk itself."""
    return [summary.story.span.first for summary in analyse(recording.speech, analyst, Choices()).summaries]


def boundary_scores(documents, lengths, kind, openings, rng):
    """Return precision, recall and F1. News is taken from its top, and talk from anywhere."""
    n_right = n_found = n_true = 0
    for _ in range(N_PROGRAMMES):
        chosen = rng.choice(len(documents), N_STORIES, replace=False)
        parts = [excerpt(documents[i], rng.uniform(*lengths), rng, kind == NEWS) for i in chosen]
        found = openings(typed([sentence for part in parts for sentence in part]), kind)[1:]
        n_found, n_true = n_found + len(found), n_true + N_STORIES - 1
        for true in np.cumsum(list(map(n_words, parts)))[:-1]:
            nearest = min(found, key=lambda cut: abs(cut - true), default=-np.inf)
            if abs(nearest - true) <= TOLERANCE_WORDS:
                found.remove(nearest)
                n_right += 1
    return n_right / max(1, n_found), n_right / n_true, 2 * n_right / (n_found + n_true)


def share_whole(documents, kind, openings, has_break, rng):
    """Return the share of five-minute excerpts that stay one story, with or without adverts in the middle."""
    whole = []
    for sentences in (each for each in documents if n_words(each) >= FIVE_MINUTES):
        said = excerpt(sentences, FIVE_MINUTES, rng, kind == NEWS)
        half, adverts = len(said) // 2, list(ADVERTS) if has_break else []
        advert_span = n_words(said[:half]), n_words(said[:half] + adverts)
        whole.append(len(openings(typed(said[:half] + adverts + said[half:]), kind, advert_span)) == 1)
    return f"{sum(whole)} of {len(whole)}"


def sources():
    texts = DATA / "text"
    chapters = [
        document.sentences[first:stop]
        for document in held_out_set(texts, "chapters")[::2]
        for (first, _), (stop, _) in pairwise(document.chapters)
    ]
    return {
        "wikinews": [document.sentences[:60] for document in held_out_set(texts, "wikinews")],
        "cnn": [document.sentences for document in read_set(texts, "cnn-dev")[:300]],
        "interviews": [document.sentences for document in held_out_set(texts, "interviews")[::6]],
        "podcasts": [document.sentences for document in read_set(texts, "podcasts")],
        "chapters": [sentences for sentences in chapters if n_words(sentences) >= FIVE_MINUTES],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument("--counting", action="store_true", help="without the reader")
    ways.add_argument("--product", action="store_true", help="through the whole analysis, which is told no kinds")
    arguments = parser.parse_args()
    sets, rng = sources(), np.random.default_rng(arguments.seed)
    openings = partial(told_openings, with_reader=not arguments.counting)
    if arguments.product:
        openings = partial(product_openings, Analyst())
    sets["interviews and podcasts"] = sets["interviews"] + sets["podcasts"][: len(sets["interviews"])]
    joins = [(name, lengths, NEWS) for name in ("wikinews", "cnn") for lengths in ((30, 90), (110, 450))]
    joins += [(name, (300, 750), 0) for name in ("interviews and podcasts", "interviews", "podcasts")]
    table(
        ["joined", "words", "precision", "recall", "F1"],
        (
            [name, "{} to {}".format(*lengths)]
            + [f"{score:.2f}" for score in boundary_scores(sets[name], lengths, kind, openings, rng)]
            for name, lengths, kind in joins
        ),
    )
    table(
        ["five minutes of", "one story", "across adverts"],
        (
            [name, *(share_whole(sets[name], kind, openings, has_break, rng) for has_break in (False, True))]
            for name, kind in (("cnn", NEWS), ("podcasts", 0), ("chapters", 0), ("interviews", 0))
        ),
    )


if __name__ == "__main__":
    main()
