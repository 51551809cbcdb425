"""Prints the box's requirements for pip: those in pyproject.toml, less those that only a desktop needs."""

import re
import tomllib
from pathlib import Path

table = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))
project, left_out = table["project"], table["tool"]["airgist"]["not-on-the-box"]
for requirement in project["dependencies"] + project["optional-dependencies"]["box"]:
    name = re.split(r"[^\w.-]", requirement)[0]
    if name not in left_out:
        print(requirement)
