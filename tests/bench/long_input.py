"""Peak memory for ten hours of talk in one file, against ten minutes."""

import tempfile
from itertools import cycle
from pathlib import Path

import av

from tests.bench.processes import summarize, table
from tests.inputs import DATA


def join(sources, path, seconds):
    """Copies Opus packets end to end, over and over, without decoding them."""
    with av.open(path, "w") as joined, av.open(sources[0]) as first:
        stream, position = joined.add_stream_from_template(first.streams.audio[0]), 0
        for source in cycle(sources):
            with av.open(source) as container:
                for packet in filter(lambda packet: packet.size, container.demux(audio=0)):
                    packet.stream, packet.pts, packet.dts = stream, position, position
                    position += 960
                    joined.mux(packet)
                    if position >= seconds * 48000:
                        return


def row(minutes):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "talk.opus"
        join(sorted(DATA.glob("audio/news/*.opus")), path, 60 * minutes)
        run = summarize([path])
    return [minutes, len(run.results[0]["words"]), f"{run.seconds:.1f}", f"{run.peak_mb:.0f}"]


if __name__ == "__main__":
    table(["minutes", "words", "seconds", "peak MB"], map(row, (10, 600)))
