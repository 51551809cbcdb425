import random

import numpy as np
import pytest

from airgist.analysis.analyst import Analyst
from airgist.audio.encoding import write_audio
from airgist_models.radio.effects import mix
from tests.adverts import ADVERTS, NOTICES
from tests.inputs import BULLETIN, DAY, airgist, json_lines, speak, tune, typed


def subject(text):
    return next(i for i, wordings in enumerate(DAY) if text in " ".join(wordings))


def test_twenty_reworded_stories_are_joined_and_fit_the_reading_time(tmp_path):
    rng = random.Random(0)
    airings = [wordings[k] for k in range(3) for wordings in rng.sample(DAY, len(DAY))]
    for hour in range(6):
        (tmp_path / f"{hour}.txt").write_text("Good morning.\n\n" + "\n\n".join(airings[10 * hour : 10 * hour + 10]))
    (digest,) = json_lines(airgist("summarize", "--digest", "--json", *sorted(tmp_path.iterdir())))
    subjects = [subject(entry["summary"][0]["text"]) for entry in digest["stories"]]
    assert len(set(subjects)) >= 19
    assert len(subjects) - len(set(subjects)) <= 2  # where two items ran together, or one was cut in two
    assert sum(len(p["text"].split()) for entry in digest["stories"] for p in entry["summary"] + entry["later"]) <= 1100
    shown = airgist("summarize", "--digest", "--minutes", "1", *sorted(tmp_path.iterdir())).stdout
    assert "Heard 3 times" in shown
    assert "Also heard" in shown


def test_an_hourly_warning_is_there_once_and_an_advert_not_even_from_its_first_hour(tmp_path):
    advert = mix(speak(ADVERTS[5], "john"), tune(30, 7), 10)
    for hour in range(3):
        parts = [speak(DAY[hour][0]), tune(4 + hour, hour), speak(NOTICES[0]), tune(3, 9 + hour), advert]
        write_audio(tmp_path / f"{hour}.flac", np.concatenate(parts), "flac")
    (digest,) = json_lines(airgist("summarize", "--digest", "--json", *sorted(tmp_path.iterdir())))
    assert [len(entry["heard"]) for entry in digest["stories"]] == [3, 1, 1, 1]
    assert "Millbrook" in str(digest["stories"][0])
    assert "broadband" not in str(digest).lower()


def test_each_item_of_a_bulletin_is_a_story_and_the_digest_quotes_its_opening():
    (result,) = json_lines(airgist("summarize", "--json", BULLETIN))
    assert [story["keywords"][0] for story in result["stories"]] == ["flood warning", "train drivers", "grey seals"]
    assert sum(len(story["summary"]) for story in result["stories"]) == 2  # all that a minute and a half allows
    (digest,) = json_lines(airgist("summarize", "--digest", "--json", BULLETIN))
    openings = {entry["summary"][0]["text"].split()[1] for entry in digest["stories"]}
    assert openings == {"flood", "drivers", "at"}


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("Good evening, and welcome to the programme.", False),
        ("This is Valley Radio.", False),
        ("You're listening to the breakfast show.", False),
        ("Thanks for listening.", False),
        ("This is the worst flood in living memory.", True),
        ("The dam has burst, according to several local reports.", True),
    ],
)
def test_patter_belongs_to_no_story(sentence, kept):
    _, stories = Analyst().read(typed([sentence]).speech)
    assert bool(stories) == kept


def test_a_collection_changes_what_the_relevance_models_choose(tmp_path):
    (tmp_path / "collection").mkdir()
    for i, wordings in enumerate(DAY):
        (tmp_path / f"collection/{i}.TXT").write_text(" ".join(wordings[1:]))
    (tmp_path / "news.txt").write_text(" ".join(DAY[0] + DAY[6]))
    options = ["summarize", "--json", "--method", "rm", "--ratio", "1", tmp_path / "news.txt"]
    assert airgist(*options).stdout != airgist(*options, "--collection", tmp_path / "collection").stdout != ""
    assert airgist(*options, "--collection", tmp_path / "nowhere").returncode == 1
