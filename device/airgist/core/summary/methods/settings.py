"""What a user can set about ranking."""

CLARITIES = ("none", "forward", "reverse")
INDEXES = ("word", "subword", "fused")
COMBINATIONS = ("mix", "feature")
MOST_NGRAM = 200


class Length:
    """How much to take. With `ngram`, passages are runs of that many words instead of sentences."""

    def __init__(
        self,
        per_minute: float = 1.0,
        ratio: float | None = None,
        ngram: int | None = None,
        min_score: float | None = None,
    ) -> None:
        self.per_minute = per_minute
        self.ratio = ratio  # of the input's words; replaces the quota per minute
        self.ngram = ngram
        self.min_score = min_score


class Settings:
    def __init__(
        self,
        method: str = "gist",
        frequency_weight: float = 0.3,
        confidence_weight: float = 1.0,
        clarity: str = "none",
        index: str = "word",
        combine: str = "mix",
        prosody: bool = True,
        n_topics: int = 32,
        window: int = 11,
    ) -> None:
        self.method = method
        self.frequency_weight = frequency_weight  # for `confidence`
        self.confidence_weight = confidence_weight  # for `gist` and `confidence`
        self.clarity = clarity  # for `klm`, `rm`, `trm` and `wrm`
        self.index = index
        self.combine = combine  # how `svm` uses the score of `rm` with clarity
        self.prosody = prosody  # whether `svm` uses the sound, when there is one
        self.n_topics = n_topics  # for `trm`
        self.window = window  # for `wrm`, in terms
