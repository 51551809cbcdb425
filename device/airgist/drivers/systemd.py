"""Tells systemd how the service is, if systemd started it."""

import os
import socket
from contextlib import suppress


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as channel, suppress(OSError):
            channel.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)
