"""The real processes."""

import fcntl
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from airgist.analysis.analyst import Analyst
from airgist.analysis.restoring import Restorer, span_of
from airgist.analysis.speech import samples_of as spoken_in
from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import resample
from airgist.box.live import Live
from airgist.box.supervisor.supervisor import Child
from airgist.card import queue
from airgist.card.layout import Card
from airgist.card.sound import samples_of
from airgist.card.words_log import read_text
from airgist.core.device.screen import TEXT
from airgist.drivers.display import draw
from tests.box.rig import command, firmware, mounted, status, until
from tests.inputs import BULLETIN, DAY, error_rate, silence, speak, tune


def shows(path, text):
    """Whether these words are on one of the display's lines."""
    wanted = np.array(draw([(TEXT, 0, 0, text)]))[:11, : 6 * len(text) - 1]
    places = np.lib.stride_tricks.sliding_window_view(np.array(Image.open(path)), wanted.shape)
    return (places == wanted).all(axis=(2, 3)).any() or (places != wanted).all(axis=(2, 3)).any()


def children(process):
    pids = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return {
        role: int(pid)
        for pid in pids
        for role in ("recorder", "worker")
        if role.encode() in Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")
    }


def pcm(samples):
    return (samples * 32767).astype("<i2").tobytes()


def test_speech_through_portaudio_reaches_the_display_and_the_card_and_unplugging_is_survived(tmp_path):
    """ALSA reads a pipe. When the test stops writing, the callbacks stop, as when a card is unplugged."""
    if not os.environ.get("CI"):
        pytest.importorskip("pyaudio")
    wire, card, picture = tmp_path / "wire", tmp_path / "card", tmp_path / "display.png"
    os.mkfifo(wire)
    card.mkdir()
    (card / "settings.toml").write_text("refine = false\n")  # whether it ran would depend on this machine's load
    alsa = f'pcm.default {{ type file; slave.pcm {{ type null }}; file "/dev/null"; infile "{wire}"; format raw }}'
    (tmp_path / "alsa.conf").write_text(alsa)
    sentences = [text.rstrip(".") + "." for text in " ".join(DAY[0]).split(". ")]
    said = [speak(text, pause_s=0) for text in sentences]
    starts = np.cumsum([SAMPLE_RATE, *(len(part) + SAMPLE_RATE // 2 for part in said)])
    played = np.concatenate([silence(1), *(np.pad(part, (0, SAMPLE_RATE // 2)) for part in said), silence(2)])
    descriptor = os.open(wire, os.O_RDWR)

    def play(samples):
        # The kernel's pipe holds less than ALSA asks for at once, and ALSA takes a short read as silence.
        data = pcm(np.repeat(resample(samples, SAMPLE_RATE, 48000), 2))
        for i in range(0, len(data), 96000):
            os.write(descriptor, data[i : i + 96000].ljust(96000, b"\0"))

    fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)
    environment = os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    with firmware(card, "--input", "default", "--display", picture, env=environment) as process:
        play(played)
        until(lambda: picture.exists() and shows(picture, "NO INPUT"))
        play(tune(10, 1))

        def shows_a_keyword():
            """Which are chosen depends on where the windows fall, but they are words that were played."""
            keywords = Live(card).read("worker").get("keywords", [])
            return any(shows(picture, word) for word in keywords if word in " ".join(sentences))

        until(lambda: process.send_signal(signal.SIGUSR1) or shows_a_keyword())  # turns the pages
    os.close(descriptor)
    assert (
        command("run", "--card", card, "--input", BULLETIN, "--model", "tiny.en", "--display", "none").returncode == 0
    )

    assert {"the input hung", "the sound card stopped"} & {gap["cause"] for gap in status(card)["gaps"]}
    text = read_text(Card(card).reels())[0]
    first = next(event for event in queue.events(Card(card), None) if isinstance(event, queue.Audio))
    recorded = samples_of(first)
    onset = first.start + np.flatnonzero(np.abs(recorded) > 0.02)[0] - np.flatnonzero(np.abs(played) > 0.02)[0]
    first_story, *_ = Restorer(text, Analyst()).stories(set(map(span_of, text.stories)).__contains__)
    start, end = spoken_in(text.transcript, (first_story.summary.quotes + first_story.spares)[0])
    ends = starts[:-1] + list(map(len, said))
    i, j = np.abs(starts + onset - start).argmin(), np.abs(ends + onset - end).argmin()
    assert error_rate(" ".join(sentences[i : j + 1]), " ".join(text.words_between(start, end).texts)) < 0.25
    assert abs(start - onset - starts[i]) < 0.3 * SAMPLE_RATE
    assert abs(end - onset - ends[j]) < 0.3 * SAMPLE_RATE


def test_a_file_is_finished_each_run_appends_and_a_missing_display_stops_nothing(tmp_path):
    for _ in range(2):
        done = command("run", "--card", tmp_path, "--input", BULLETIN, "--model", "tiny.en")
        assert (done.returncode, done.stderr.count("no display")) == (0, 1)
    report = status(tmp_path)
    assert report["seconds"] == {
        "speech": pytest.approx(2 * 92.4, abs=0.2),
        "music": 0,
        "noise": 0,
        "pending": 0,
        "gap": 0,
    }
    assert (report["health"], len(Card(tmp_path).reels())) == ("stopped", 2)
    assert "speech" in command("status", "--card", tmp_path).stdout


@pytest.mark.parametrize("content", [None, b"not audio"])
def test_a_bad_file_is_one_line_and_a_failing_exit(tmp_path, content):
    if content:
        (tmp_path / "news.mp3").write_bytes(content)
    done = command(
        "run", "--card", tmp_path / "card", "--input", tmp_path / "news.mp3", "--model", "tiny.en", "--display", "none"
    )
    assert done.returncode == 1
    assert "news.mp3" in done.stderr


def serve_then_stall(listener, data):
    held = []
    with suppress(OSError):
        while True:
            held.append(listener.accept()[0])
            held[-1].recv(4096)
            held[-1].sendall(b"HTTP/1.0 200 OK\r\n\r\n" + data)


def test_a_pipe_and_a_stream_that_stall_but_stay_open_are_opened_again(tmp_path, bulletin):
    (tmp_path / "five.raw").write_bytes(pcm(resample(bulletin[: 5 * SAMPLE_RATE], SAMPLE_RATE, 32000)))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve_then_stall, args=(listener, BULLETIN.read_bytes()[:60_000]), daemon=True).start()
        address, pipe = (
            f"http://127.0.0.1:{listener.getsockname()[1]}/live",
            f"command:tail -c +1 -f {tmp_path}/five.raw",
        )
        with (
            firmware(tmp_path / "a", "--input", address, "--display", "none"),
            firmware(tmp_path / "b", "--input", pipe, "--display", "none"),
        ):
            for name, word in (("a", "stream"), ("b", "stalled")):

                def resumed(card=tmp_path / name):
                    kinds = [
                        type(event)
                        for event in queue.events(Card(card), None)
                        if getattr(event, "cause", "") != "starting"
                    ]
                    return queue.Gap in kinds and queue.Audio in kinds[kinds.index(queue.Gap) :]

                until(resumed)
                assert any(word in gap["cause"] and gap["seconds"] > 9 for gap in status(tmp_path / name)["gaps"])


def test_a_stalled_command_does_not_outlive_the_firmware(tmp_path):
    """It might be holding the radio."""
    with firmware(
        tmp_path / "card", "--input", f"command:flock -F {tmp_path}/radio sleep 99", "--display", "none"
    ) as box:
        until((tmp_path / "radio").exists)
        box.terminate()
        box.wait()
        assert subprocess.run(["flock", "-w", "5", tmp_path / "radio", "true"]).returncode == 0


def test_the_supervisor_restarts_its_children_feeds_the_watchdog_and_keeps_the_card_to_itself(tmp_path):
    source = f"command:{sys.executable} -c 'import os, time\nwhile 1: os.write(1, bytes(6400)); time.sleep(0.1)'"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "notify"))
        systemd.settimeout(30)
        environment = os.environ | {"NOTIFY_SOCKET": str(tmp_path / "notify")}
        with firmware(tmp_path / "card", "--input", source, "--display", "none", env=environment) as process:
            assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
            second = command("run", "--card", tmp_path / "card", "--input", BULLETIN)
            assert (second.returncode, "another airgist-box" in second.stderr) == (1, True)
            first = children(process)
            assert {os.getpgid(pid) for pid in first.values()} == {os.getpgid(process.pid)}

            os.kill(first["recorder"], signal.SIGSTOP)
            systemd.settimeout(2)
            with pytest.raises(TimeoutError):
                for _ in range(100):
                    systemd.recv(99)
            for pid in first.values():
                os.kill(pid, signal.SIGKILL)
            until(lambda: len(set(children(process).values()) - set(first.values())) == 2)
            until(lambda: "the recorder was restarted" in [gap["cause"] for gap in status(tmp_path / "card")["gaps"]])
            last = children(process)
            process.kill()
            until(lambda: not any(Path(f"/proc/{pid}/fd/0").exists() for pid in last.values()))


def test_a_child_that_stalls_is_killed_and_one_that_keeps_failing_waits_longer_each_time(tmp_path):
    child = Child("recorder", ["sleep", "99"], Live(tmp_path))
    child.tend(0)
    child.tend(61_000)
    until(lambda: child.tend(61_000) or child.exit_code)
    child, starts_s, now_ms = Child("recorder", ["false"], Live(tmp_path)), [], 0
    while len(starts_s) < 9:
        child.tend(now_ms := now_ms + 1000)
        if child.is_running:
            starts_s.append(now_ms // 1000)
            until(lambda: child.tend(now_ms) or not child.is_running)
    assert np.diff(starts_s).tolist() == [1, 2, 4, 8, 16, 32, 60, 60]


@pytest.mark.parametrize(("must_progress", "n_failures"), [(True, 3), (False, 1)])
def test_slow_crashes_add_up_for_a_worker_that_must_finish_a_file(tmp_path, must_progress, n_failures):
    child, life_ms = Child("worker", ["false"], Live(tmp_path), must_progress=must_progress), 600_000
    for started_ms in range(0, 6 * life_ms, 2 * life_ms):
        child.tend(started_ms)
        until(lambda now_ms=started_ms + life_ms: child.tend(now_ms) or not child.is_running)
    assert child.n_failures == n_failures


def test_a_card_that_is_not_mounted_or_turns_read_only_is_failing_until_it_is_back(tmp_path):
    source = f"command:{sys.executable} -c 'import os, time\nwhile 1: os.write(1, os.urandom(64000)); time.sleep(0.1)'"
    card, picture = tmp_path / "card", tmp_path / "display.png"
    with firmware(card, "--input", source, "--display", picture, "--mounted"):
        until(lambda: picture.exists() and shows(picture, "CARD FAILING"))
        assert not list(card.iterdir())
    with mounted(card, "-t", "tmpfs", "tmpfs"), firmware(card, "--input", source, "--display", picture, "--mounted"):
        until(lambda: any(card.rglob("*.opus")))
        until(lambda: subprocess.run(["mount", "-o", "remount,ro", card]).returncode == 0)
        until(lambda: status(card)["health"] == "card failing" and shows(picture, "CARD FAILING"))
        subprocess.run(["mount", "-o", "remount,rw", card], check=True)
        until(lambda: "card failing" in [gap["cause"] for gap in status(card)["gaps"]])
        until(lambda: "card failing" not in status(card)["faults"])


def test_doctor_says_what_is_wrong_and_how_to_fix_it(tmp_path):
    (tmp_path / "settings.toml").write_text('model = "tiny.en"\ndisplay = "ssd1306"\n')
    done = command("doctor", "--card", tmp_path, "--input", BULLETIN)
    lines = {line[5:].split()[0]: line for line in done.stdout.splitlines()}
    assert done.returncode == 1
    assert [lines[subject][:3] for subject in ("settings", "input", "card", "display", "speed")] == [
        "ok ",
        "ok ",
        "ok ",
        "FIX",
        "ok ",
    ]
    assert "I2C" in lines["display"]
    assert "too quiet" in command("doctor", "--card", tmp_path, "--input", "command:cat /dev/zero").stdout
