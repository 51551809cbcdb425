import os
import threading
import tty
from contextlib import contextmanager, suppress


@contextmanager
def cable():
    """Two pseudo-terminals joined back to back. Yields the box's port and the desktop's."""
    (a, box), (b, desktop) = os.openpty(), os.openpty()

    def carry(source, sink):
        with suppress(OSError):
            while data := os.read(source, 1 << 16):
                while data:
                    data = data[os.write(sink, data) :]

    for descriptor in (box, desktop):
        tty.setraw(descriptor)
    threads = [threading.Thread(target=carry, args=ends, daemon=True) for ends in ((a, b), (b, a))]
    for thread in threads:
        thread.start()
    try:
        yield os.ttyname(box), os.ttyname(desktop)
    finally:
        os.close(box)
        os.close(desktop)
