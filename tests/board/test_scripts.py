"""The installer, in a scratch root, with the system's own commands replaced by ones that only take notes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.box.rig import mounted
from tests.inputs import ROOT

BOARD = ROOT / "board"
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
STAND_INS = {
    **dict.fromkeys(("apt-get", "useradd", "groupadd", "chown", "sync"), ""),
    **dict.fromkeys(("date", "hwclock", "rmmod"), 'echo "${0##*/} $*" >> "$AIRGIST_ROOT/calls"'),
    "systemctl": '[ "$1" != is-active ] || [ ! -e "$AIRGIST_ROOT/will-not-start" ]',
    "python3": 'mkdir -p "$3/bin"; cd "$(dirname "$0")"; cp python pip airgist airgist-box "$3/bin/"',
    "python": f'PYTHONPATH={ROOT}/device exec {sys.executable} "$@"',
    "pip": 'echo "$TMPDIR" > "$AIRGIST_ROOT/scratch"; '
    'for last; do :; done; [ ! -f "$last" ] || cat "$last" >> "$AIRGIST_ROOT/installed"',
    "runuser": 'shift 3; exec "$@"',
    "airgist": '[ ! -e "$HF_HOME" ] && mkdir "$HF_HOME" && echo "$2" >> "$AIRGIST_ROOT/models"',
    "sudo": 'shift 2; if [ "$1" = test ]; then [ "$(stat -c %a "$3")" != 700 ]; else pwd; fi',
    "airgist-box": '[ ! -e "$AIRGIST_ROOT/will-not-end" ] || exec sleep 60; '
    '[ "$1" != run ] || { [ ! -e "$AIRGIST_ROOT/will-not-hear" ] && '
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


def run(root, script, *arguments, feed="", **environment):
    environment |= {"AIRGIST_ROOT": str(root), "AIRGIST_SETTLE_S": "0", "PATH": f"{root}/bin:{os.environ['PATH']}"}
    return subprocess.run([BOARD / script, *arguments], input=feed, env=environment, capture_output=True, text=True)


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
    assert "ds3231\n[pi5]\ndtparam=rtc=off\n[all]\n" in first[board / "boot/firmware/config.txt"]
    assert set((board / "models").read_text().split()) >= {"tiny.en", "base.en", "small.en", "reader"}
    assert len(list((board / "opt/airgist/releases").iterdir())) == 2
    scratch = Path((board / "scratch").read_text().strip())  # which held the wheels, and one checkpoint at a time
    assert scratch.is_relative_to(board / "opt/airgist")
    assert not scratch.exists()


@as_root
@pytest.mark.parametrize("fault", ["will-not-hear", "will-not-start"])
def test_a_failed_update_leaves_the_release_before(board, fault):
    run(board, "install.sh")
    before = (board / "opt/airgist/current").resolve(strict=True)
    (board / fault).touch()
    assert run(board, "install.sh").returncode == 1
    assert [(board / "opt/airgist/current").resolve()] == list(before.parent.iterdir()) == [before]


@as_root
@pytest.mark.parametrize(
    ("fault", "limit_s", "cause"),
    [("will-not-end", "0.1", "after 0.1 s, so its worker hangs"), ("will-not-hear", "900", "the reason given above")],
)
def test_a_failed_trial_ends_the_installer_with_its_cause(board, fault, limit_s, cause):
    (board / fault).touch()
    done = run(board, "install.sh", AIRGIST_TRIAL_S=limit_s)
    assert done.returncode == 1
    assert cause in done.stderr
    assert not list((board / "opt/airgist/releases").iterdir())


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


@as_root
def test_settings_wait_on_the_boot_partition_while_the_data_partition_is_missing(board):
    (board / "boot/firmware/airgist.toml").write_text('station = "Valley FM"\n')
    with mounted(board / "var/lib/airgist", "--bind", board / "var/lib/airgist"):  # as the unit's sandbox has it
        assert run(board, "boot-partition.sh", "take-settings", OPTIONS="--mounted").returncode == 0
    assert (board / "boot/firmware/airgist.toml").exists()
    assert not list((board / "var/lib/airgist").iterdir())


def test_the_gadget_takes_the_port_from_imagers_and_is_one_that_windows_knows(board):
    for folder in ("sys/class/udc/3f980000.usb", "sys/module/g_ether", "etc"):
        (board / folder).mkdir(parents=True)
    (board / "etc/machine-id").write_text("1\n")
    assert run(board, "gadget.sh").returncode == 0
    assert (board / "calls").read_text() == "rmmod g_ether\n"
    gadget = board / "sys/kernel/config/usb_gadget/airgist"
    assert [int((gadget / name).read_text(), 0) for name in ("bDeviceClass", "bDeviceSubClass")] == [2, 2]


def test_the_time_of_a_pull_goes_to_the_system_and_to_every_clock_chip(board):
    for name, text in (("proc/uptime", "100.08 5.00\n"), ("dev/rtc0", ""), ("dev/rtc1", "")):
        (board / name).parent.mkdir(exist_ok=True)
        (board / name).write_text(text)
    for line in ("", "tomorrow\n", "190000000000\n"):
        assert run(board, "set-clock.sh", feed=line).returncode
    assert not (board / "calls").exists()
    assert run(board, "set-clock.sh", feed="1900000000005\n").returncode == 0
    system, *chips = (line.split()[-1] for line in (board / "calls").read_text().splitlines())
    assert (system, chips) == ("@1900000100.085", [f"{board}/dev/rtc0", f"{board}/dev/rtc1"])


@pytest.mark.parametrize("mode", [0o700, 0o755])
def test_the_command_leaves_a_folder_that_the_boxs_user_may_not_enter(board, monkeypatch, mode):
    board.chmod(mode)
    monkeypatch.chdir(board)
    assert run(board, "airgist-box", "doctor").stdout.strip() == ("/" if mode == 0o700 else str(board))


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
    assert re.search("^After=.*var-lib-airgist.mount", (tmp_path / "airgist.service").read_text(), re.MULTILINE)
    exposure = ["systemd-analyze", "security", "--offline=yes", "--threshold=30", tmp_path / "airgist.service"]
    assert subprocess.run(exposure, capture_output=True).returncode == 0
