"""Hours of radio through `airgist-box` itself and the real recogniser, killed now and then."""

import os
import signal
import subprocess

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_blocks
from airgist.card.account import account
from airgist.card.layout import Card
from airgist.card.words_log import read_text
from airgist_host.library.library import Library
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import Folder
from tests.box.rig import FIRMWARE
from tests.soak import checks
from tests.soak.station import on_air


def hours(folder, n_hours):
    """Yields each finding, and whether it passes."""
    card, calls, path = Card(folder / "card"), folder / "calls", folder / "hour.wav"
    command = [*FIRMWARE, "run", "--card", card.root, "--input", path, "--display", "none", "--threads", "1"]
    station, played_s, sealed, n_kills = on_air(10**9, 2), 0, set(), 0
    for hour in range(n_hours):
        blocks = []
        while sum(map(len, blocks)) < 3600 * SAMPLE_RATE:
            blocks.append(next(station))
        write_blocks(path, blocks, "pcm_s16le")
        if hour % 4 == 1:
            with subprocess.Popen(checks.without_network(command, calls), start_new_session=True) as firmware:
                try:
                    firmware.wait(4 + hour)
                except subprocess.TimeoutExpired:
                    os.killpg(firmware.pid, signal.SIGKILL)
                    n_kills += 1
            sealed |= checks.records_in(card.root)
            played_s = _kept_s(card)  # the file starts again from its beginning
        subprocess.run(checks.without_network(command, calls), check=True)
        played_s += sum(map(len, blocks)) / SAMPLE_RATE
    library = Library(folder / "library", create=True)
    faults = pull_from(Folder(card.root), library).faults
    n_words = sum(len(text.transcript) for text in read_text(card.reels()))
    yield (
        f"{played_s:.1f} s were played, with {n_kills} kills; {_kept_s(card):.1f} s and {n_words} words are kept",
        (abs(played_s - _kept_s(card)) < 1 and not account(card)["seconds"]["pending"]),
    )
    records, held = checks.records_in(card.root) | sealed, checks.records_in(library.root)
    yield f"{len(records - held)} of {len(records)} records are not in the library", records <= held and not faults
    yield f"{(n := checks.n_misjoined(library.card))} records overlap or leave a hole", not n
    yield f"{(n := checks.n_network_sockets(calls))} network sockets were made", not n


def _kept_s(card):
    return sum(seconds for kind, seconds in account(card)["seconds"].items() if kind != "gap")
