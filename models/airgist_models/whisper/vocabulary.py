"""Divides the vocabulary into common tokens, and groups of alike rare ones. See `recognition.whisper.shortlist`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airgist.audio import Floats
from airgist.recognition.whisper.manifest import GROUP_TOKENS, Manifest
from airgist_models.layers import Linear

_FIRST_TOKENS = 4096  # they are numbered by frequency, and these are four fifths of talk
_NEIGHBOURS = 1024  # in the alphabet, among which a token's group is sought; that finds better ones than clustering


class _Division(NamedTuple):
    common: NDArray[np.intp]  # in order
    groups: NDArray[np.intp]  # a group's tokens in each row
    layer: Linear


def write_vocabulary(embeddings: Floats, spellings: list[bytes], manifest: Manifest, folder: Path) -> Linear:
    """Write the vocabulary's files, and return the layer that scores each common token and then each group."""
    division = _divide(embeddings, spellings, manifest)
    _write_tables(embeddings, division, folder)
    (folder / "tokens.txt").write_bytes("\n".join(spelling.hex() for spelling in spellings).encode())
    return division.layer


def _divide(embeddings: Floats, spellings: list[bytes], manifest: Manifest) -> _Division:
    """Every token that the engine asks for by its number is common. Timestamps, which come last, are rare."""
    is_rare = np.arange(len(embeddings)) >= _FIRST_TOKENS
    is_rare[manifest.suppressed_tokens] = False
    is_rare[manifest.end_token : manifest.prompt[-1] + 1] = False
    is_rare[np.flatnonzero(is_rare)[: np.count_nonzero(is_rare) % GROUP_TOKENS]] = False
    letters = [spelling.strip().lower() for spelling in spellings] + [b""] * (len(embeddings) - len(spellings))
    rare, common = np.array(sorted(np.flatnonzero(is_rare), key=letters.__getitem__)), np.flatnonzero(~is_rare)
    mean = embeddings[_FIRST_TOKENS : manifest.end_token].mean(axis=0)
    groups, vectors = [], [embeddings[common]]
    for tokens in np.split(rare, range(_NEIGHBOURS, len(rare), _NEIGHBOURS)):
        deviations = embeddings[tokens] - mean
        members = _grouped(deviations)
        # At its members' own length, a group scores nearer to the best of them.
        lengths = np.linalg.norm(deviations, axis=1)[members].mean(axis=1, keepdims=True)
        vectors.append(mean + _unit(deviations[members].sum(axis=1)) * lengths)
        groups.append(tokens[members])
    weight = np.vstack(vectors).T
    return _Division(common, np.vstack(groups), Linear(weight, np.zeros(weight.shape[1], np.float32)))


def _write_tables(embeddings: Floats, division: _Division, folder: Path) -> None:
    """Write the tables that are read a row at a time. They are converted in parts, to need little memory."""
    scales = []
    with (folder / "groups.i8").open("wb") as file:
        for groups in np.array_split(division.groups, len(division.groups) // _NEIGHBOURS + 1):
            codes, scale = Linear(embeddings[groups.ravel()].T, np.zeros(0, np.float32)).quantised()
            file.write(codes.T.tobytes())
            scales.append(scale.reshape(groups.shape))
    with (folder / "embeddings.f16").open("wb") as file:
        for rows in np.array_split(embeddings, len(embeddings) // _NEIGHBOURS + 1):
            file.write(rows.astype("<f2").tobytes())
    np.save(folder / "common_tokens.npy", division.common)
    np.save(folder / "rare_tokens.npy", division.groups)
    np.save(folder / "rare_scales.npy", np.vstack(scales))


def _grouped(vectors: Floats) -> NDArray[np.intp]:
    """Pair the vectors, then the pairs, and so on. Return the places of each group's members."""
    members = np.arange(len(vectors))[:, None]
    while members.shape[1] < GROUP_TOKENS:
        members = members[_paired(vectors[members].sum(axis=1))].reshape(len(members) // 2, -1)
    return members


def _paired(vectors: Floats) -> NDArray[np.intp]:
    """Pair those that are each other's nearest, again and again until none is left."""
    directions = _unit(vectors)
    cosines = directions @ directions.T
    cosines = np.maximum(cosines, cosines.T)  # exactly symmetric, so that the nearest two always choose each other
    np.fill_diagonal(cosines, -np.inf)
    left, pairs = np.arange(len(vectors)), []
    while len(left):
        places, nearest = np.arange(len(left)), cosines.argmax(axis=1)
        is_mutual = nearest[nearest] == places
        firsts = places[is_mutual & (places < nearest)]
        pairs.append(np.column_stack([left[firsts], left[nearest[firsts]]]))
        left, cosines = left[~is_mutual], cosines[~is_mutual].compress(~is_mutual, axis=1)
    return np.vstack(pairs)


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-12))
