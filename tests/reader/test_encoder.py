import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airgist.analysis.reader.encoder import Encoder
from airgist.errors import AirgistError
from airgist.recognition.catalogue import CATALOGUE, READER, model_folder, obtain_companion
from airgist_models import hub
from airgist_models.reader.convert import CHECKPOINT_FILES
from tests.inputs import airgist
from tests.reader import parity


@pytest.fixture
def checkpoint(tmp_path):
    folder = tmp_path / "checkpoint"
    folder.mkdir()
    for name in CHECKPOINT_FILES:
        (folder / name).symlink_to(hub.fetch(CATALOGUE[READER].repository, name))
    return folder


def test_tokens_and_vectors_are_the_original_models(encoder):
    assert [encoder.tokens(case["text"]) for case in parity.REFERENCE] == [case["tokens"] for case in parity.REFERENCE]
    assert parity.lowest_cosine(encoder) > 0.98


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("valgrind"), reason="needs valgrind on x86-64")
def test_vectors_are_right_without_vnni():
    """valgrind's processor has AVX2 and no VNNI."""
    obtain_companion(READER)
    command = ["valgrind", "-q", "--tool=none", sys.executable, parity.__file__]
    measures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert measures["saturating"]
    assert measures["lowest_cosine"] > 0.98


def test_a_vector_does_not_depend_on_its_batch(encoder):
    texts = [case["text"] for case in parity.REFERENCE]
    assert np.array_equal(encoder.encode(texts), [encoder.encode([text])[0] for text in texts])


@given(st.text(max_size=150))
def test_any_text_has_a_unit_vector(encoder, text):
    assert np.linalg.norm(encoder.encode([text])) == pytest.approx(1, abs=1e-4)


def test_the_end_of_a_very_long_sentence_is_read(encoder):
    opening = "and so we went on and on " * 40
    floods, football, query = encoder.encode(
        [opening + "the river flooded " * 40, opening + "he scored a goal " * 40, "flood"]
    )
    assert floods @ query > football @ query + 0.2


def test_it_is_built_from_a_folder_without_a_network(checkpoint, tmp_path):
    store = tmp_path / "store"
    done = airgist("models", READER, "--from", checkpoint, AIRGIST_MODELS=str(store), HF_HUB_OFFLINE="1")
    assert done.returncode == 0
    (folder,) = store.glob("reader*")
    assert parity.lowest_cosine(Encoder(folder)) > 0.98


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("vocab.txt", "[PAD]", "vocab.txt is damaged"),
        ("config.json", '{"model_type": "whisper"}', "is not all-MiniLM-L6-v2"),
    ],
)
def test_a_wrong_checkpoint_is_refused(checkpoint, tmp_path, name, content, message):
    (checkpoint / name).unlink()
    (checkpoint / name).write_text(content)
    done = airgist("models", READER, "--from", checkpoint, AIRGIST_MODELS=str(tmp_path / "store"))
    assert done.returncode == 1
    assert message in done.stderr
    assert not list((tmp_path / "store").glob("reader*"))


@pytest.mark.parametrize("name", ["vocab.txt", "embeddings.f16", "layer2.onnx", "layer5.weights"])
def test_a_damaged_file_is_named(tmp_path, name):
    folder = Path(shutil.copytree(obtain_companion(READER), tmp_path / "model"))
    os.truncate(folder / name, 100)
    with pytest.raises(AirgistError, match=Path(name).stem):
        Encoder(folder)


def test_the_reader_is_not_a_speech_model():
    with pytest.raises(AirgistError, match="is not a model"):
        model_folder(READER)
