"""The installer, in a scratch root, with the system's own commands replaced by ones that only take notes."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from airgist.lexicon.words import make_word
from tests.inputs import BULLETIN_TEXT, ROOT

BOARD = ROOT / "board"
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
STAND_INS = {
    **dict.fromkeys(("apt-get", "useradd", "groupadd", "chown", "sync"), ""),
    "systemctl": '[ "$1" != is-active ] || [ ! -e "$AIRGIST_ROOT/will-not-start" ]',
    "python3": 'mkdir -p "$3/bin"; cd "$(dirname "$0")"; cp python pip airgist airgist-box "$3/bin/"',
    "python": f'PYTHONPATH={ROOT}/device exec {sys.executable} "$@"',
    "pip": 'for last; do :; done; [ ! -f "$last" ] || cat "$last" >> "$AIRGIST_ROOT/installed"',
    "runuser": 'shift 3; exec "$@"',
    "airgist": 'echo "$@" >> "$AIRGIST_ROOT/airgist-calls"',
    "airgist-box": '[ "$1" != run ] || { [ ! -e "$AIRGIST_ROOT/will-not-hear" ] && '
    'mkdir "$3/digests" && echo flood > "$3/digests/a.json"; }',
}


@pytest.fixture
def board(tmp_path):
    for folder in ("bin", "boot/firmware", "var/lib/airgist"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "boot/firmware/config.txt").write_text("[cm5]\ndtoverlay=dwc2,dr_mode=host\n")
    for name, body in STAND_INS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    return tmp_path


def run(root, script, *arguments, **environment):
    environment |= {"AIRGIST_ROOT": str(root), "AIRGIST_SETTLE_S": "0", "PATH": f"{root}/bin:{os.environ['PATH']}"}
    return subprocess.run([BOARD / script, *arguments], env=environment, capture_output=True, text=True)


def configuration(root):
    return {path: path.read_text() for top in ("etc", "boot") for path in (root / top).rglob("*") if path.is_file()}


@as_root
def test_a_second_run_changes_no_configuration_and_every_model_is_obtained(board):
    assert run(board, "install.sh", "--battery-clock").returncode == 0
    first = configuration(board)
    for _ in range(2):
        assert run(board, "install.sh", "--battery-clock").returncode == 0
    assert configuration(board) == first
    assert "[all]\ndtparam=i2c_arm=on" in first[board / "boot/firmware/config.txt"]
    assert "models tiny.en base.en small.en reader" in (board / "airgist-calls").read_text()
    assert len(list((board / "opt/airgist/releases").iterdir())) == 2


@as_root
@pytest.mark.parametrize("fault", ["will-not-hear", "will-not-start"])
def test_a_failed_update_leaves_the_release_before(board, fault):
    run(board, "install.sh")
    before = (board / "opt/airgist/current").resolve(strict=True)
    (board / fault).touch()
    assert run(board, "install.sh").returncode == 1
    assert [(board / "opt/airgist/current").resolve()] == list(before.parent.iterdir()) == [before]


@as_root
def test_a_package_is_installed_only_once_it_is_chosen_and_an_update_keeps_it(board):
    def installed(*options):
        (board / "installed").unlink(missing_ok=True)
        assert run(board, "install.sh", *options).returncode == 0
        return [name for name in ("numpy", "scipy", "sherpa-onnx") if name in (board / "installed").read_text()]

    assert installed() == ["numpy"]
    assert installed("--with", "scipy") == installed() == ["numpy", "scipy"]
    (board / "var/lib/airgist/settings.toml").write_text('model = "/opt/parakeet"')
    assert installed() == ["numpy", "scipy", "sherpa-onnx"]
    assert "--with takes" in run(board, "install.sh", "--with", "flask").stderr


@as_root
def test_uninstalling_keeps_the_recordings(board):
    run(board, "install.sh")
    (board / "var/lib/airgist/pins.log").touch()
    assert run(board, "install.sh", "--uninstall").returncode == 0
    assert ((board / "opt/airgist").exists(), (board / "var/lib/airgist/pins.log").exists()) == (False, True)


@as_root
def test_the_boot_partition_gives_settings_and_takes_the_reason_for_a_failure(board):
    (board / "boot/firmware/airgist.toml.txt").write_text('station = "Valley FM"\n')
    assert run(board, "boot-partition.sh", "take-settings").returncode == 0
    assert "Valley FM" in (board / "var/lib/airgist/settings.toml").read_text()
    assert not (board / "boot/firmware/airgist.toml.txt").exists()
    run(board, "boot-partition.sh", "leave-reason", SERVICE_RESULT="exit-code")
    assert "exit-code" in (board / "boot/firmware/airgist-error.txt").read_text()
    run(board, "boot-partition.sh", "leave-reason", SERVICE_RESULT="success")
    assert not (board / "boot/firmware/airgist-error.txt").exists()


@pytest.mark.skipif(not shutil.which("sfdisk"), reason="needs sfdisk")
def test_a_fresh_card_gets_a_data_partition_once(tmp_path):
    image = tmp_path / "card.img"
    image.touch()
    os.truncate(image, 256 << 20)
    subprocess.run(["sfdisk", "-q", image], input=b"8192,20480,c\n28672,40960,83\n", check=True)
    assert [run(tmp_path, "prepare-card.sh", image, "64").returncode for _ in range(2)] == [0, 1]
    table = json.loads(subprocess.run(["sfdisk", "--json", image], capture_output=True).stdout)["partitiontable"]
    assert [partition["size"] // 2048 for partition in table["partitions"]] == [10, 64, 178]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_units_and_finds_the_firmware_confined(tmp_path):
    for unit in (BOARD / "systemd").iterdir():
        (tmp_path / unit.name).write_text(
            unit.read_text()
            .replace("/opt/airgist/current/board", str(BOARD))
            .replace("/opt/airgist/current/bin/airgist-box", "/bin/true")
        )
    checked = subprocess.run(["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True)
    assert (checked.returncode, checked.stderr) == (0, "")
    exposure = ["systemd-analyze", "security", "--offline=yes", "--threshold=30", tmp_path / "airgist.service"]
    assert subprocess.run(exposure, capture_output=True).returncode == 0


@pytest.mark.skipif(not shutil.which("micropython"), reason="micropython is not on PATH")
def test_the_micropython_entry_point_summarises_words_from_its_serial_line():
    words = [make_word(text, 6400 * i, 6400 * i + 6000) for i, text in enumerate(BULLETIN_TEXT.split() * 6)]
    lines = [json.dumps([w.text, w.stem, w.background, w.flags, w.start, w.end, [-0.1]]) for w in words]
    command = [shutil.which("micropython"), "-X", "heapsize=512k", BOARD / "micropython/main.py"]
    sent = "\n".join(["line noise", *lines, "", ""])
    done = subprocess.run(
        command, input=sent, capture_output=True, text=True, env={"MICROPYPATH": str(ROOT / "device")}
    )
    noise, full, rest = map(json.loads, done.stdout.splitlines())
    assert "line noise" in noise["error"]
    assert "flood warning" in full["keywords"]
    assert len(rest["headline"].split()) > 2
    assert rest["headline"].lower() in " ".join(BULLETIN_TEXT.lower().split())
    assert rest["summary"][0][1] == pytest.approx(0.905, abs=0.001)
