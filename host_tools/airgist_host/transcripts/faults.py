"""What can be wrong with a transcript's text."""

LATEST_S = 366 * 24 * 3600  # a later time is a mistake, or in another unit


class BadLine(ValueError):
    def __init__(self, number: int, line: str, problem: str) -> None:
        super().__init__(f"line {number} ({line.strip()[:60]!r}) {problem}.")


class CutShort(BadLine):
    """Raised after the words before the cut have been given."""

    def __init__(self, number: int, line: str) -> None:
        super().__init__(number, line, "is cut short; what comes before it was read")
