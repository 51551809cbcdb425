"""Builds a model in a process of its own: `python -m airgist_models NAME SOURCE FOLDER [--rebuild]`."""

import signal
import sys
from pathlib import Path

from airgist.errors import AirgistError
from airgist_models.build import build

try:
    name, source, folder, *options = sys.argv[1:]
    build(name, source, Path(folder), rebuild="--rebuild" in options)
except (AirgistError, OSError) as error:
    sys.exit(f"airgist: {error}")
except KeyboardInterrupt:
    sys.exit(128 + signal.SIGINT)  # as a shell reports it
