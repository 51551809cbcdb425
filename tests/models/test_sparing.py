"""What the builder spares a Whisper: the reading of its rare tokens, and the work that was measured to be idle."""

from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file

from airgist.recognition.catalogue import obtain
from airgist.recognition.whisper.decoder import Decoder
from airgist.recognition.whisper.encoder import Encoder
from airgist.recognition.whisper.folder import ModelFolder
from airgist_models.checkpoint import open_weights
from airgist_models.whisper.convert import CHECKPOINT_FILES, convert
from airgist_models.whisper.tuning.measures import find_measures
from tests.inputs import BULLETIN, read_samples
from tests.models.parity import compare, dense

WINDOW = slice(25 * 16_000)


@pytest.fixture(scope="module")
def checkpoint():
    return Path(hf_hub_download("openai/whisper-tiny.en", "model.safetensors")).parent


def test_every_token_is_either_common_or_in_one_group():
    folder = ModelFolder(obtain("tiny.en"))
    common, rare = folder.array("common_tokens"), folder.array("rare_tokens")
    assert sorted([*common, *rare.ravel()]) == list(range(folder.manifest.n_tokens))
    assert {folder.manifest.no_speech_token, folder.manifest.end_token, *folder.vocabulary.notes} <= set(common)


def test_the_shortlist_gives_the_whole_vocabularys_posteriors(checkpoint):
    with open_weights(checkpoint) as weights:
        embeddings = weights["decoder.embed_tokens.weight"]
    folder = ModelFolder(obtain("tiny.en"))
    encoder = Encoder(folder)
    decoder = Decoder(folder, 1, 1, encoder.most_frames)
    decoder.load(0, encoder.encode(read_samples(BULLETIN)[WINDOW]))
    tokens, differences = list(folder.manifest.prompt), []
    decoder.step(tokens[:1], [0])
    while tokens[-1] != folder.manifest.end_token:
        (listed,) = decoder.step(tokens[-1:], [len(tokens) - 1]).posteriors
        scores = embeddings @ decoder._outputs["states"][0]
        scores[~folder.vocabulary.is_written] = -np.inf
        whole = np.exp(scores - np.logaddexp.reduce(scores))
        tokens.append(int(whole.argmax()))
        assert tokens[-1] in listed.tokens
        assert sum(listed.shares) == pytest.approx(whole[listed.tokens].sum(), abs=0.1)
        assert listed.shares == sorted(listed.shares, reverse=True)
        differences.append(np.abs(dense(listed, len(whole)) - whole).max())
    assert len(set(tokens) - set(folder.array("common_tokens"))) >= 5
    assert np.mean(differences) < 0.01


def test_a_checkpoint_that_was_trained_further_is_built_whole_and_gives_the_originals_posteriors(checkpoint, tmp_path):
    tensors = load_file(checkpoint / "model.safetensors")
    tensors["model.encoder.layers.0.self_attn.q_proj.weight"][0, 0] += 0.001
    save_file(tensors, tmp_path / "model.safetensors")
    for name in CHECKPOINT_FILES[:-1]:
        (tmp_path / name).symlink_to(hf_hub_download("openai/whisper-tiny.en", name))
    with open_weights(checkpoint) as original, open_weights(tmp_path) as trained:
        assert find_measures(original)
        assert not find_measures(trained)
    (built := tmp_path / "built").mkdir()
    convert(tmp_path, built, "trained", lambda done, total: None)
    exact = compare("tiny.en", merging=False, path=built)
    assert exact["changed_tokens"] == 0
    assert exact["mean_difference"] < 0.015
