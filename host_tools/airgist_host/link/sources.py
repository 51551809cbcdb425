"""A box on a serial port and a card folder, behind one interface."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import serial
from serial.tools.list_ports import comports

from airgist.card import sharing
from airgist.card.layout import Card
from airgist.core.device.link import VERSION, Message, Receiver
from airgist.errors import AirgistError

_USB_IDENTITY = (0x0525, 0xA4A7)
_QUIET_S = 0.05
_WAITS_S = (0.5, 1, 2, 4, 8)  # for a reply to begin, at each try


class LinkLost(AirgistError):
    """Nothing more can be had from this source for now."""


class Source(Protocol):
    name: str
    card: str
    faults: list[str]

    def listing(self, since: str, since_day: str) -> dict[str, Any]: ...
    def read(self, name: str, offset: int, n_bytes: int) -> bytes | None: ...
    def mark_pulled(self, reel: str) -> None: ...


class Folder:
    """It is only read: a card in a reader may be the only copy, and may be failing."""

    def __init__(self, path: Path) -> None:
        self._card = Card(path)
        self.name, self.card, self.faults = str(path), sharing.identity(self._card), list[str]()
        if not self.card:
            raise AirgistError(f"{path}: is not a card's folder; it has no reels.")

    def listing(self, since: str, since_day: str) -> dict[str, Any]:
        return sharing.listing(self._card, since, since_day)

    def read(self, name: str, offset: int, n_bytes: int) -> bytes | None:
        try:
            return sharing.read(self._card, name, offset, n_bytes)
        except OSError as error:
            raise AirgistError(error.strerror) from error

    def mark_pulled(self, reel: str) -> None:
        pass


class Box:
    def __init__(self, port: Any, name: str, waits_s: tuple[float, ...] = _WAITS_S) -> None:
        self.name = name
        self._port, self._waits_s = port, waits_s
        self._number = secrets.randbits(30)
        hello = self.ask("hello").fields
        if hello.get("version") != VERSION:
            raise AirgistError(f"{name}: the box speaks another version of the link. Update whichever end is older.")
        self.card, self.faults = (
            str(hello.get("card")),
            [str(fault)[:40] for fault in list(hello.get("faults", ()))[:9]],
        )

    def ask(self, what: str, patience_s: float = 0, **fields: Any) -> Message:
        """Every request can be repeated without harm, so one that gets no sound reply is sent again."""
        self._number += 1
        request = Message(self._number, {"do": what} | fields).encoded()
        for wait_s in self._waits_s:
            try:
                self._port.write(request)
                reply = self._reply(wait_s + patience_s)
            except OSError as error:
                raise LinkLost(f"{self.name}: the link was lost. Pull again to go on from here.") from error
            if reply and "error" in reply.fields:
                raise AirgistError(f"the box says: {str(reply.fields['error'])[:300]}")
            if reply:
                return reply
        raise LinkLost(f"{self.name}: the box does not answer. Check the cable, and that its display is lit.")

    def _reply(self, wait_s: float) -> Message | None:
        receiver, deadline, last = Receiver(), time.monotonic() + wait_s, time.monotonic() + wait_s + 60
        while time.monotonic() < min(deadline, last):
            data = self._port.read(max(1, self._port.in_waiting))
            deadline = max(deadline, time.monotonic() + self._waits_s[0]) if data else deadline
            for message in receiver.feed(data) if data else ():
                if message.number == self._number and "do" not in message.fields:  # not an echo
                    return message
        return next((m for m in receiver.quiet() if m.number == self._number and "do" not in m.fields), None)

    def listing(self, since: str, since_day: str) -> dict[str, Any]:
        return self.ask("list", since=since, since_day=since_day).fields

    def read(self, name: str, offset: int, n_bytes: int) -> bytes | None:
        reply = self.ask("read", name=name, offset=offset, bytes=n_bytes)
        return None if reply.fields.get("missing") else reply.body[:n_bytes]

    def mark_pulled(self, reel: str) -> None:
        self.ask("pulled", reel=reel)

    def set_clock(self) -> None:
        from tzlocal import get_localzone_name

        zone = None
        with suppress(LookupError, ValueError):
            zone = get_localzone_name()
        self.ask("set clock", utc_ms=time.time_ns() // 10**6, time_zone=zone)


def ports() -> list[str]:
    """Of the boxes on USB. Windows does not pass on a device's name, so its serial number tells."""
    ours = (p for p in comports() if (p.vid, p.pid) == _USB_IDENTITY)
    return sorted(p.device for p in ours if (p.serial_number or "").lower().startswith("airgist"))


@contextmanager
def open_box(port: str | None) -> Iterator[Box]:
    if not port:
        found = ports()
        if len(found) != 1:
            raise LinkLost(
                f"there are several boxes. Name one: {', '.join(found)}."
                if found
                else "no box was found on USB. Check the cable."
            )
        port = found[0]
    try:
        line = serial.Serial(port, timeout=_QUIET_S, write_timeout=5, exclusive=True if os.name == "posix" else None)
    except serial.SerialException as error:
        raise LinkLost(f"{port}: is not a card's folder, or a serial port that is free and may be opened.") from error
    with closing(line):
        yield Box(line, port)
