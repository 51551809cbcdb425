"""Names the packages that settings need beyond the box's own: `python -m airgist.box.packages FILE...`."""

import sys
from contextlib import suppress
from pathlib import Path

from airgist.analysis.ranking.ranker import WITH_SCIPY
from airgist.box.settings import settings_as_written
from airgist.errors import AirgistError
from airgist.recognition.catalogue import MODELS


def wanted_packages(paths: list[Path]) -> list[str]:
    packages = set()
    for path in paths:
        with suppress(AirgistError, OSError):  # the box will not use such a file either
            settings = settings_as_written(path.read_bytes())
            if settings.method in WITH_SCIPY:
                packages.add("scipy")
            if settings.model not in MODELS:  # a folder, which may not be there yet to say what runs it
                packages.add("sherpa-onnx")
    return sorted(packages)


if __name__ == "__main__":
    for package in wanted_packages([Path(argument) for argument in sys.argv[1:]]):
        print(package)
