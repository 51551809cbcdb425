"""The measurement documents."""

import gzip
import json

from tests.inputs import DATA


def documents(name, n=None):
    with gzip.open(DATA / f"text/{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines][:n]
