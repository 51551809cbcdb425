import pytest

from airgist_host.output.quotes import shown_quote


@pytest.mark.parametrize(
    ("text", "doubtful", "shown"),
    [
        ("the dam has held,", [], "The dam has held."),
        ("iPhone sales fell.", [], "iPhone sales fell."),
        ("The prize went to Ada Okafor today.", [4, 5], "The prize went to Ada Okafor[?] today."),
    ],
)
def test_a_quote_is_shown_as_a_sentence_with_its_doubts(text, doubtful, shown):
    assert shown_quote(text, doubtful) == shown
