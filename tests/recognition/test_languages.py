import shutil
import subprocess

import pytest

from airgist.card.words_log import read_text
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript
from airgist.errors import AirgistError
from airgist.lexicon.languages import LANGUAGES
from airgist.lexicon.words import make_word
from airgist_host.inputs.loader import Loader
from tests.box.rig import Rig
from tests.inputs import BULLETIN, airgist, json_lines, read_samples

SPANISH = (
    "El gobierno ha anunciado una nueva ley para proteger los bosques. Los bosques del norte sufren muchos incendios "
    "cada verano. Los científicos dicen que los incendios son más grandes que antes. La ley entrará en vigor en enero."
)
# The voice is poor, so any one of these may be recognised wrongly.
SUBJECTS = {"gobierno", "ley", "bosques", "norte", "incendios", "verano", "científicos"}
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


def spoken(folder, text, language):
    subprocess.run(["espeak-ng", "-v", language, "-s", "140", "-w", folder / "said.wav", text], check=True)
    return folder / "said.wav"


@needs_espeak
@pytest.mark.parametrize("language", ["auto", "Spanish"])
def test_spanish_is_recognised_and_has_its_own_key_words(tmp_path, language):
    (result,) = json_lines(airgist("summarize", "--json", "--language", language, spoken(tmp_path, SPANISH, "es")))
    assert (result["language"], result["chunks"][0]["model"]) == ("es", "base")
    assert SUBJECTS & set(" ".join(result["keywords"][:3]).lower().split())
    assert not {"los", "que", "una", "para"} & set(" ".join(result["keywords"]).lower().split())


@needs_espeak
def test_the_box_keeps_the_language_with_its_words(tmp_path):
    rig = Rig(tmp_path / "card", settings='model = "base.en"\nlanguage = "es"').start()
    rig.play(read_samples(spoken(tmp_path, SPANISH, "es")))
    rig.finish()
    (text,) = read_text(rig.card.reels())
    words = text.transcript
    assert text.language_at(0) == "es"
    assert words.stems == [make_word(word, language="es").stem for word in words.texts]
    assert words.stems != [make_word(word).stem for word in words.texts]
    keywords = set(" ".join(text.stories[0]["keywords"]).lower().split())
    assert keywords & SUBJECTS
    assert not keywords & {"los", "que", "una", "para"}


def test_a_language_that_is_not_supported_is_refused_whether_given_or_heard():
    done = airgist("summarize", "--language", "ko", BULLETIN)
    assert (done.returncode, "'ko' is not a supported language" in done.stderr) == (1, True)
    reader = Loader("base", 1)
    reader._language = "cy"  # as if Whisper had heard Welsh
    with pytest.raises(AirgistError, match=r"not supported \(cy\)"):
        reader.read(BULLETIN)


def test_text_is_summarised_in_the_language_given(tmp_path):
    (tmp_path / "noticias.txt").write_text(SPANISH, encoding="utf-8")
    (result,) = json_lines(airgist("summarize", "--json", "--language", "es-MX", tmp_path / "noticias.txt"))
    assert set(result["keywords"][:2]) == {"bosques", "incendios"}


@pytest.mark.parametrize(
    ("language", "text", "lengths"),
    [
        ("de", "Am 3. Oktober kam Dr. Weber. Er blieb.", [6, 2]),
        ("es", "¿Vino el Sr. Ruiz? ¡Claro!", [4, 1]),
        ("el", "Πού είναι; Εδώ είναι.", [2, 2]),
        ("hi", "बारिश हुई। नदी बढ़ी।", [2, 2]),
        ("ar", "أين المطر؟ في الشمال.", [2, 2]),
    ],
)
def test_sentences_end_at_the_languages_own_marks(language, text, lengths):
    words = Transcript(make_word(word, language=language) for word in text.split())
    assert [stop - first for first, stop in sentences(words)] == lengths


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_languages_commonest_word_is_no_topic(code):
    import wordfreq

    words = Transcript(make_word(w, language=code) for w in (wordfreq.top_n_list(code, 1, "small")[0], "Zxqvania"))
    assert [words.is_content(i) for i in (0, 1)] == [False, True]
    assert words.backgrounds[0] > -6 > -13 > words.backgrounds[1]
