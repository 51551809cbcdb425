"""Runs the manual's `airgist` and `airgist-box` commands as they are written: `python -m tests.manual`.

It makes the files that they name, and puts the real firmware at the end of a cable that is found as if on USB.
It needs root, for the box's usual folder, and `small.en`. It is not part of CI.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from airgist.audio.encoding import write_audio
from airgist.recognition.catalogue import MODELS, READER, companion_folder, model_folder
from airgist_models import hub
from airgist_models.whisper.convert import CHECKPOINT_FILES
from tests.desktop.cable import cable
from tests.inputs import BULLETIN, BULLETIN_TEXT, DAY, ROOT, read_samples, speak

CHAPTERS = ("box", "desktop", "export", "summarize", "transcribe", "models", "ranking", "evaluate", "troubleshooting")
PAGES = ["README.md", *(f"docs/{name}.md" for name in CHAPTERS)]
CARD = Path("/var/lib/airgist")
STAYS_RUNNING, PATIENCE_S = re.compile(r"airgist (browse|demo|pull --watch)"), 25
USB = """import serial.tools.list_ports as ports, types
ports.comports = lambda: [types.SimpleNamespace(vid=0x0525, pid=0xA4A7, serial_number="airgist1", device={port!r})]
"""


def commands():
    """Those in blocks, and those in the text that have nothing to fill in."""
    text = "\n".join((ROOT / page).read_text() for page in PAGES)
    blocks = re.findall(r"^airgist.*", "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)), re.MULTILINE)
    inline = [found for found in re.findall(r"`(airgist(?:-box)? [^`]+)`", text) if not re.search(r"[A-Z\[]", found)]
    inline = [found for found in inline if found not in ("airgist export", "airgist transcribe")]  # only named
    return list(dict.fromkeys(line.partition("  #")[0].strip() for line in blocks + inline))


def make_files(folder):
    for name in ("monday", "references", "my-documents", "docs"):
        (folder / name).mkdir()
    shutil.copytree(ROOT / "docs/demo", folder / "docs/demo")
    for name in ("news", "interview", "programme"):
        write_audio(folder / f"{name}.mp3", read_samples(BULLETIN), "libmp3lame")
    german = "Die Regierung hat am Montag ein neues Gesetz beschlossen. Das Gesetz soll die Wälder besser schützen."
    subprocess.run(["espeak-ng", "-v", "de", "-s", "130", "-w", folder / "german.wav", german], check=True)
    write_audio(folder / "nachrichten.mp3", read_samples(folder / "german.wav"), "libmp3lame")
    for path in folder.glob("*.mp3"):
        (folder / f"references/{path.stem}.txt").write_text(german if path.stem == "nachrichten" else BULLETIN_TEXT)
    for suffix, codec in ((".mp3", "libmp3lame"), (".opus", "libopus")):
        write_audio(folder / f"monday/seven{suffix}", speak(DAY[0][0]), codec)
    for i, wordings in enumerate(DAY[:4]):
        opening = wordings[0].partition(".")[0]
        for kind, text in {"": " ".join(wordings), ".summary": opening, ".title": opening, ".keywords": "road"}.items():
            (folder / f"my-documents/{i}{kind}.txt").write_text(text)
    (folder / "interview.srt").write_text(f"1\n00:00:00,000 --> 00:01:30,000\n{' '.join(BULLETIN_TEXT.split())}\n")
    (folder / "labels.txt").write_text("4 86 speech\n")
    checkpoint = [hub.fetch("openai/whisper-base.en", file) for file in CHECKPOINT_FILES]
    (folder / "FOLDER").symlink_to(checkpoint[0].parent)


def run(command, **options):
    """Its verdict, and the last of what it said. With no hardware, `doctor` has fixes to tell of and ends with 1."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(["bash", "-c", command], start_new_session=True, **pipes, **options) as process:
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=PATIENCE_S if STAYS_RUNNING.search(command) else 600)
        if was_running := process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        said = process.communicate()[0]
    has_ended_well = process.returncode == 0 or ("doctor" in command and "FIX" in said)
    is_fine = (was_running if STAYS_RUNNING.search(command) else has_ended_well) and "Traceback" not in said
    return is_fine, "" if is_fine else said[-400:]


def main():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its commands
    if taken := [path for path in (CARD, Path("/tmp/card")) if path.exists()]:
        sys.exit(f"{taken[0]} exists, and the manual's commands would change it.")
    with tempfile.TemporaryDirectory() as scratch, cable() as (box_port, port):
        make_files(folder := Path(scratch))
        (folder / "sitecustomize.py").write_text(USB.format(port=port))
        imports = os.pathsep.join([scratch, *(str(ROOT / name) for name in ("device", "models", "host_tools"))])
        own = {"PYTHONPATH": imports, "RUNTIME_DIRECTORY": scratch, "AIRGIST_LIBRARY": str(folder / "library")}
        # The manual rebuilds the default model, so that one is built apart.
        (models := folder / "models").mkdir()
        for built in (companion_folder(READER), *(model_folder(name) for name in MODELS if name != "base.en")):
            if built.exists():
                (models / built.name).symlink_to(built)
        own["AIRGIST_MODELS"] = str(models)
        options = {"cwd": folder, "env": os.environ | own | {"BROWSER": "true"}}
        firmware = ["airgist-box", "run", "--card", folder / "card", "--display", "none", "--input"]
        subprocess.run([*firmware, BULLETIN], check=True, **options)
        with subprocess.Popen([*firmware, "command:sleep 9999", "--link", box_port], **options) as box:
            verdicts = []
            try:
                for command in commands():
                    verdicts.append(verdict := run(command, **options))
                    print("ok  " if verdict[0] else "FAIL", command, verdict[1], flush=True)
            finally:
                box.terminate()
                for path in (CARD, "/tmp/card"):
                    shutil.rmtree(path, ignore_errors=True)
    sys.exit(not all(is_fine for is_fine, _ in verdicts))


if __name__ == "__main__":
    main()
