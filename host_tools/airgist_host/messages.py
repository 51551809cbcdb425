"""Makes lines for a person safe to show in a terminal."""

import sys


def complain(problem: object) -> None:
    """Print a problem as one line on standard error."""
    if isinstance(problem, OSError) and problem.filename:
        problem = f"{problem.filename}: {problem.strerror}."
    print(f"airgist: {printable(str(problem))}", file=sys.stderr)


def printable(text: str) -> str:
    """Replace control characters, through which a file's name or words could drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in text)
