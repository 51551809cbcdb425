"""Puts a box on a serial port and a card's folder behind one interface."""

import secrets
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Protocol, cast

import serial
from serial.tools.list_ports import comports

from airgist.card import sharing
from airgist.card.layout import Card
from airgist.card.link_messages import (
    AudioReply,
    AudioRequest,
    DoctorReply,
    DoctorRequest,
    GetSettingsRequest,
    HelloReply,
    HelloRequest,
    ListReply,
    ListRequest,
    PulledRequest,
    ReadReply,
    ReadRequest,
    Request,
    SetClockRequest,
    SetExamplesRequest,
    SetSettingsRequest,
    SetSpellingsRequest,
    SettingsReply,
    SettingValue,
    StatusRequest,
)
from airgist.card.records import ClockRecord, Example
from airgist.card.spellings import Spellings
from airgist.card.status import Status
from airgist.core.device.health import FAULTS
from airgist.core.device.link import VERSION, Message, Receiver
from airgist.errors import AirgistError

_USB_IDENTITY = (0x0525, 0xA4A7)  # vendor and product
_MOST_FAULTS, _MOST_FAULT_LETTERS = len(FAULTS), 40
_MOST_ERROR_LETTERS = 300
_QUIET_S = 0.05  # the longest that one read of the port waits
_LONGEST_WRITE_S = 5
_NUMBER_BITS = 30  # of the first request's number, which is random so that no stale reply matches it
_LONGEST_REPLY_S = 60  # so that a line which gives only noise is given up
_STATUS_S, _DOCTOR_S = 10, 120  # that a box may take to work these out
_WAITS_S = (0.5, 1, 2, 4, 8)  # for a reply to begin, at each try


class LinkLost(AirgistError):
    """Nothing more can be had from this source for now."""


class ClockSetting(NamedTuple):
    reading: ClockRecord
    step_ms: int  # by which a time that the box trusted was moved


class Source(Protocol):
    name: str
    card: str
    faults: list[str]

    def listing(self, since: str, since_day: str) -> ListReply: ...
    def read(self, name: str, offset: int, n_bytes: int) -> bytes | None: ...
    def audio(self, reel: str) -> list[int] | None: ...
    def mark_pulled(self, reel: str) -> None: ...


class Folder:
    """A card's folder is only read: a card in a reader may be the only copy, and may be failing."""

    def __init__(self, path: Path) -> None:
        self._card = Card(path)
        self.name, self.card, self.faults = str(path), sharing.identity(self._card), list[str]()
        if not self.card:
            raise AirgistError(f"{path}: is not a card's folder; it has no reels.")

    def listing(self, since: str, since_day: str) -> ListReply:
        return sharing.listing(self._card, since, since_day)

    def read(self, name: str, offset: int, n_bytes: int) -> bytes | None:
        try:
            return sharing.read(self._card, name, offset, n_bytes)
        except OSError as error:
            raise AirgistError(error.strerror) from error

    def audio(self, reel: str) -> list[int] | None:
        try:
            return sharing.audio(self._card, reel)
        except OSError as error:
            raise AirgistError(error.strerror) from error

    def mark_pulled(self, reel: str) -> None:
        pass


class Box:
    """A reply is cast to its type unchecked, so whatever a pull acts on is checked where it is used."""

    def __init__(self, port: serial.Serial, name: str, waits_s: tuple[float, ...] = _WAITS_S) -> None:
        self.name = name
        self._port, self._waits_s = port, waits_s
        self._number = secrets.randbits(_NUMBER_BITS)
        hello = cast(HelloReply, self._ask(HelloRequest(do="hello")).fields)
        if hello.get("version") != VERSION:
            raise AirgistError(f"{name}: the box speaks another version of the link. Update whichever end is older.")
        self.card = str(hello.get("card"))
        self.faults = [str(fault)[:_MOST_FAULT_LETTERS] for fault in list(hello.get("faults", ()))[:_MOST_FAULTS]]
        self._lists_audio = bool(hello.get("lists_audio"))
        self._learns = bool(hello.get("learns"))
        self._spells = bool(hello.get("spells"))

    def _ask(self, request: Request, patience_s: float = 0) -> Message:
        """Send a request until it gets a sound reply. Every request can be repeated without harm."""
        self._number += 1
        data = Message(self._number, request).encoded()
        for wait_s in self._waits_s:
            try:
                self._port.write(data)
                reply = self._reply(wait_s + patience_s)
            except OSError as error:
                raise LinkLost(f"{self.name}: the link was lost. Pull again to go on from here.") from error
            if reply and "error" in reply.fields:
                raise AirgistError(f"the box says: {str(reply.fields['error'])[:_MOST_ERROR_LETTERS]}")
            if reply:
                return reply
        raise LinkLost(f"{self.name}: the box does not answer. Check the cable, and that its display is lit.")

    def _reply(self, wait_s: float) -> Message | None:
        """Wait for the reply to the last request, and for longer while bytes keep coming."""
        receiver, deadline = Receiver(), time.monotonic() + wait_s
        last_deadline = deadline + _LONGEST_REPLY_S
        while time.monotonic() < min(deadline, last_deadline):
            if data := self._port.read(max(1, self._port.in_waiting)):
                deadline = max(deadline, time.monotonic() + self._waits_s[0])
                if reply := self._reply_among(receiver.feed(data)):
                    return reply
        return self._reply_among(receiver.quiet())

    def _reply_among(self, messages: list[Message]) -> Message | None:
        """Pass over late replies to earlier requests, and the echo of this one."""
        return next((each for each in messages if each.number == self._number and "do" not in each.fields), None)

    def listing(self, since: str, since_day: str) -> ListReply:
        return cast(ListReply, self._ask(ListRequest(do="list", since=since, since_day=since_day)).fields)

    def read(self, name: str, offset: int, n_bytes: int) -> bytes | None:
        reply = self._ask(ReadRequest(do="read", name=name, offset=offset, bytes=n_bytes))
        return None if cast(ReadReply, reply.fields).get("missing") else reply.body[:n_bytes]

    def audio(self, reel: str) -> list[int] | None:
        """Return where the reel's segments start, or None if the box cannot say."""
        if not self._lists_audio:
            return None
        starts = cast(AudioReply, self._ask(AudioRequest(do="audio", reel=reel)).fields).get("starts")
        return [start for start in starts if type(start) is int] if isinstance(starts, list) else None

    def mark_pulled(self, reel: str) -> None:
        self._ask(PulledRequest(do="pulled", reel=reel))

    def status(self) -> Status:
        return cast(Status, self._ask(StatusRequest(do="status"), _STATUS_S).fields)

    def doctor(self) -> DoctorReply:
        return cast(DoctorReply, self._ask(DoctorRequest(do="doctor"), _DOCTOR_S).fields)

    def settings(self) -> dict[str, SettingValue]:
        return cast(SettingsReply, self._ask(GetSettingsRequest(do="get settings")).fields)["settings"]

    def change_settings(self, changes: dict[str, SettingValue]) -> None:
        self._ask(SetSettingsRequest(do="set settings", settings=changes))

    def teach(self, examples: list[Example]) -> None:
        """Hand over what the owner has marked, if this box has a reader."""
        if self._learns:
            self._ask(SetExamplesRequest(do="set examples", examples=examples))

    def teach_spellings(self, spellings: Spellings) -> None:
        """Hand over the names that the owner has corrected, if this box takes them."""
        if self._spells:
            self._ask(SetSpellingsRequest(do="set spellings", spellings=spellings))

    def set_clock(self) -> ClockSetting | None:
        """Tell the box the time. Return what its clock then reads, if it says."""
        from tzlocal import get_localzone_name

        zone = None
        with suppress(LookupError, ValueError):
            zone = get_localzone_name()
        match self._ask(SetClockRequest(do="set clock", utc_ms=time.time_ns() // 10**6, time_zone=zone)).fields:
            case {
                "utc_ms": int(utc_ms),
                "trusted": True,
                "boot": str(boot),
                "uptime_ms": int(uptime_ms),
                "step_ms": int(step_ms),
            }:
                reading = ClockRecord(
                    type="clock", at=0, utc_ms=utc_ms, trusted=True, boot=boot, uptime_ms=uptime_ms, station=""
                )
                return ClockSetting(reading, step_ms)
        return None


def ports() -> list[str]:
    """Return the ports of the boxes on USB. Windows does not pass on a device's name, so its serial number tells."""
    ours = (p for p in comports() if (p.vid, p.pid) == _USB_IDENTITY)
    return sorted(p.device for p in ours if (p.serial_number or "").lower().startswith("airgist"))


@contextmanager
def open_box(port: str | None) -> Iterator[Box]:
    if not port:
        found = ports()
        if not found:
            raise LinkLost("no box was found on USB. Check the cable.")
        if len(found) > 1:
            raise LinkLost(f"there are several boxes. Name one: {', '.join(found)}.")
        port = found[0]
    try:
        line = serial.Serial(port, timeout=_QUIET_S, write_timeout=_LONGEST_WRITE_S, exclusive=True)
    except serial.SerialException as error:
        raise LinkLost(f"{port}: is not a card's folder, or a serial port that is free and may be opened.") from error
    with closing(line):
        yield Box(line, port)
