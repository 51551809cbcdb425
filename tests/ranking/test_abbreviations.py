"""Sentence ends, with the real lexicon."""

import pytest

from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript
from airgist.lexicon.words import make_word

CASES = [
    ("en", "Repairs will cost approx. $3.5 million, said Supt. Hale of Delta Corp. in a statement."),
    ("en", "It was built by J. K. Moss Ltd. in 1961. | Acme Inc. Chairman Ann Lee and Tom Day Jr. (52) agreed."),
    ("en", "She sold Moss Ltd. | The buyer was Acme Inc. | Engineers were told on Jan. 5 and Mar. 6."),
    ("en", "It weighs 5 lbs. and stands on Fifth Ave. in Fresno, Calif. near the Dept. of Works."),
    ("en", "The Natl. Mfg. group sells pens, ink, etc. and paper."),
    ("en", "Lee et al. found more in Dec. | We sat. | Ann Lee left."),
    ("en", "it rained in york. | the dam held."),
    ("de", "»Wir bauen z. B. auch einen Radweg.« | Das sagte sie. | „Wann?“ | Niemand weiß es."),
    ("de", "„Wann?“ fragte er. | Es kostet inkl. Steuern ggf. 40 Euro, d.h. Geld für Busse usw. | Der Rat stimmt zu."),
    ("fr", "Il a dit : « Nous partons. » | Le train attendait."),
]


@pytest.mark.parametrize(("language", "text"), CASES)
def test_sentences_end_only_at_the_bars(language, text):
    words = Transcript(make_word(word, language=language) for word in text.split() if word != "|")
    assert [words.quote(*span) for span in sentences(words)] == text.split(" | ")
