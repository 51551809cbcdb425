"""What must hold of a card and its library, whatever they went through."""

import json
from itertools import pairwise

from airgist.card.logs import read_records


def without_network(command, calls):
    """The command, with each socket that it or its children make noted in `calls`."""
    return [
        "strace",
        "-f",
        "-A",
        "-qq",
        "--seccomp-bpf",
        "-e",
        "trace=socket",
        "-e",
        "signal=none",
        "-o",
        calls,
        *command,
    ]


def n_network_sockets(calls):
    return sum("AF_INET" in line or "AF_PACKET" in line for line in calls.read_text().splitlines())


def records_in(root):
    """Of the reels, and of the card's own logs wherever they lie."""
    logs = (*root.glob("reels/*/*.log"), *root.glob("**/gaps.log"), *root.glob("**/pins.log"))
    reels = {log: log.parent.name if log.parent.parent.name == "reels" else "" for log in logs}
    return {(reel, json.dumps(record)) for log, reel in reels.items() for record in read_records(log)}


def n_misjoined(card):
    """Places where the worker's steps, or the recorder's audio and gaps, overlap or leave a hole.

    A step that the box recovered after damage may lie over the original, which the library had already pulled.
    """
    spans = {}
    for reel in card.reels():
        for record in read_records(reel.capture_log) + read_records(reel.words_log, "heard"):
            if "start" in record and record["start"] < record["end"] and not record.get("recovered"):
                spans.setdefault((reel.run, record["type"] == "heard"), []).append((record["start"], record["end"]))
    return sum(a[1] != b[0] for some in spans.values() for a, b in pairwise([(0, 0), *sorted(some)]))
