"""ROUGE-2, key words and retrieval through `summarise`, with the reader and without, on text unseen in training."""

import argparse
from statistics import fmean

from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.summarise import summarise
from airgist_host.evaluation.retrieval import reciprocal_and_mean_rank
from airgist_host.evaluation.summaries import keyword_scores, rouge
from airgist_models.reader.corpus import held_out_set, read_set
from tests.bench.methods import shuffled
from tests.bench.processes import table
from tests.bench.reading import stories_in, with_kinds
from tests.inputs import DATA, typed

TEXTS = DATA / "text"


def stories_of(sentences, with_reader):
    transcript = typed(sentences).transcript
    return stories_in(with_kinds(transcript) if with_reader else transcript, with_reader)


def summary(stories, n_words):
    """Return passages by rank up to the budget, the last cut at it, in the order in which they were said."""
    taken = []
    for span in summarise(stories, Length(ratio=0.5), Settings()):
        words = stories[0].transcript.quote(*span).split()[: max(0, n_words)]
        taken.append((span, words))
        n_words -= len(words)
    return " ".join(word for _, words in sorted(taken) for word in words)


def cases():
    """Return each set's documents, as their sentences, reference and budget in words."""
    news = read_set(TEXTS, "cnn-dev")[:300]
    return {
        "podcasts, 60 words": [(d.sentences, d.summary, 60) for d in read_set(TEXTS, "podcasts")],
        "shuffled news, 60 words": [(shuffled(d.sentences), d.summary, 60) for d in news],
        "news, a tenth": [(d.sentences, d.summary, len(" ".join(d.sentences).split()) // 10) for d in news],
        "meetings, held out, 250 words": [(d.sentences, d.summary, 250) for d in held_out_set(TEXTS, "meetings")],
        "meetings, all, 250 words": [(d.sentences, d.summary, 250) for d in read_set(TEXTS, "meetings")],
    }


def rouge_2(documents, with_reader):
    return fmean(
        rouge(" ".join(reference), summary(stories_of(sentences, with_reader), n_words))[1]
        for sentences, reference, n_words in documents
    )


def keyword_f1(with_reader):
    documents = read_set(TEXTS, "keyphrases")
    return fmean(keyword_scores(d.keywords, keywords(stories_of(d.sentences, with_reader)))[2] for d in documents)


def retrieval(with_reader):
    """Return the mean reciprocal rank of articles, sought by title in their summaries and key words."""
    documents, texts = read_set(TEXTS, "wikinews"), []
    for document in documents:
        stories = stories_of(document.sentences, with_reader)
        quotes = [stories[0].transcript.quote(*span) for span in summarise(stories, Length(), Settings())]
        texts.append(" ".join(quotes + keywords(stories)))
    return reciprocal_and_mean_rank([document.title for document in documents], texts)[0]


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    ways = (False, True)
    rows = [[name, *(f"{rouge_2(documents, way):.2f}" for way in ways)] for name, documents in cases().items()]
    rows.append(["key words, F1", *(f"{keyword_f1(way):.1f}" for way in ways)])
    rows.append(["retrieval (training saw three in four)", *(f"{retrieval(way):.3f}" for way in ways)])
    table(["", "counting", "with the reader"], rows)


if __name__ == "__main__":
    main()
