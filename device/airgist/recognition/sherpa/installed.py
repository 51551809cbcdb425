"""Checks that sherpa-onnx is there, since a box has it only on request."""

from importlib.util import find_spec
from pathlib import Path

from airgist.errors import AirgistError


def require_sherpa(folder: Path) -> None:
    """Refuse a model's folder unless sherpa-onnx is installed."""
    if not find_spec("sherpa_onnx"):
        raise AirgistError(f"{folder} needs sherpa-onnx. On a box, run the installer again with --with sherpa-onnx.")
