"""Scores summaries by ROUGE, and key words by F1."""

from functools import cache
from typing import TYPE_CHECKING

from airgist_host.results import Result

if TYPE_CHECKING:
    from nltk.stem.porter import PorterStemmer
    from rouge_score.rouge_scorer import RougeScorer

ROUGES = ("rouge1", "rouge2", "rougeL")


def within_budget(result: Result, n_words: int) -> str:
    """Take passages by rank up to the budget, cut the last at it, and return them in the order of the talk."""
    taken = []
    for passage in sorted(result.passages, key=lambda passage: passage.rank):
        words = passage.text.split()[: max(0, n_words)]
        taken.append((passage.span, " ".join(words)))
        n_words -= len(words)
    return " ".join(text for _, text in sorted(taken) if text)


def rouge(reference: str, summary: str) -> list[float]:
    """Return the F of ROUGE-1, -2 and -L, from 0 to 100, with stemming."""
    scores = _scorer().score(reference, summary)
    return [100 * scores[name].fmeasure for name in ROUGES]


def keyword_scores(reference: list[str], found: list[str]) -> list[float]:
    """Return precision, recall and F1, from 0 to 100, by exact match after Porter stemming."""
    wanted, given = ({tuple(map(_stem, phrase.lower().split())) for phrase in side} for side in (reference, found))
    n_right = 100 * len(wanted & given)
    return [n_right / max(1, len(given)), n_right / len(wanted), 2 * n_right / (len(wanted) + len(given))]


@cache
def _scorer() -> "RougeScorer":
    from rouge_score.rouge_scorer import RougeScorer  # slow to import
    from rouge_score.tokenize import tokenize

    class Stemming:
        """Gives rouge_score's own tokens, but stems each word once rather than at every use."""

        stem = staticmethod(_stem)

        def tokenize(self, text: str) -> list[str]:
            return list(tokenize(text, self))

    return RougeScorer(ROUGES, tokenizer=Stemming())


@cache
def _stem(word: str) -> str:
    return str(_porter().stem(word))


@cache
def _porter() -> "PorterStemmer":
    from nltk.stem.porter import PorterStemmer

    return PorterStemmer()
