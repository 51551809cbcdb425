"""How the digest joins airings, on text: bulletins of 20 stories in three wordings, among talk on other subjects."""

import argparse
import time
from bisect import bisect_right
from collections import Counter

import numpy as np

from airgist.core.summary.digest import digest
from airgist_models.reader.corpus import read_set
from tests.bench.digest import cnn_wordings
from tests.bench.processes import table
from tests.bench.reading import stories_in, with_kinds
from tests.inputs import DATA, DAY, typed


def day(wordings, n_podcasts, with_reader):
    """Return the stories, and for each the first words and labels of the items in its transcript."""
    rng, stories, items = np.random.default_rng(0), [], []
    order = [(int(i), wording) for wording in range(3) for i in rng.permutation(len(wordings))]
    programmes = [[(i, wordings[i][wording]) for i, wording in order[k : k + 8]] for k in range(0, len(order), 8)]
    programmes += [[(d.id, " ".join(d.sentences))] for d in read_set(DATA / "text", "podcasts")[:n_podcasts]]
    for programme in programmes:
        labels, texts = zip(*programme, strict=True)
        transcript = typed(texts).transcript
        found = stories_in(with_kinds(transcript) if with_reader else transcript, with_reader)
        stories += found
        items += [(np.cumsum([0, *(len(text.split()) for text in texts)]), labels)] * len(found)
    return stories, items


def counts(stories, items):
    """Return the news stories that have an entry, those with two, the entries that mix subjects, and the seconds."""
    start = time.process_time()
    entries = digest(stories, minutes=60)
    seconds = time.process_time() - start

    def label(quote):
        firsts, labels = items[quote.story]
        return labels[bisect_right(firsts, sum(quote.span) // 2) - 1]

    labels = [[label(quote) for quote in entry.airings + entry.summary + entry.later] for entry in entries]
    subjects = Counter(Counter(some).most_common(1)[0][0] for some in labels)
    news = [n for subject, n in subjects.items() if isinstance(subject, int)]
    return [len(news), sum(n > 1 for n in news), sum(len(set(some)) > 1 for some in labels), f"{seconds:.1f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--podcasts", type=int, default=42, help="42 make a day of 150,000 words")
    n_podcasts = parser.parse_args().podcasts
    rows = (
        [name, "reader" if with_reader else "counting", *counts(*day(wordings, n_podcasts, with_reader))]
        for name, wordings in (("tests/day.txt", DAY), ("cnn", cnn_wordings()))
        for with_reader in (False, True)
    )
    table(["wordings", "", "of 20 stories", "twice", "entries that mix subjects", "seconds to digest"], rows)


if __name__ == "__main__":
    main()
