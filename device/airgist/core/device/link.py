"""The USB link's protocol, for both ends, with no I/O. `docs/link.md` is the specification."""

import json
import struct
from binascii import crc32

from airgist.core.device.framing import HEADER, HEADER_BYTES, MAGIC, frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

VERSION = 1
MOST_READ_BYTES = 1 << 18
_MOST_MESSAGE_BYTES = MOST_READ_BYTES + 4096  # a longer length is noise, and is not waited for
_PREFIX = "<II"  # the request's number, and the length of its JSON
_PREFIX_BYTES = 8


class Message:
    """A request or a reply. A reply has its request's number, so a late one is never taken for another's.

    `airgist.card.link_messages` gives the types of its fields.
    """

    def __init__(self, number: int, fields: "Mapping[str, object]", body: bytes = b"") -> None:
        self.number = number
        self.fields = fields
        self.body = body

    def encoded(self) -> bytes:
        text = json.dumps(self.fields).encode()
        return frame(struct.pack(_PREFIX, self.number, len(text)) + text + self.body)


class Receiver:
    """Takes bytes as they come, and passes over whatever is not a whole, undamaged message."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._needed = 0

    def feed(self, data: bytes) -> list[Message]:
        self._held.extend(data)
        return self._scan(give_up=False) if len(self._held) >= self._needed else []

    def quiet(self) -> list[Message]:
        """Give up on an unfinished frame, since the line has gone quiet. Return the whole ones that lie within it."""
        return self._scan(give_up=True)

    def _scan(self, give_up: bool) -> list[Message]:
        data, messages, at = bytes(self._held), [], 0
        self._needed = 0
        while True:
            found = data.find(MAGIC, at)
            at = max(at, len(data) - 1) if found < 0 else found
            if found < 0 or len(data) - at < HEADER_BYTES:
                break
            _, length, checksum = struct.unpack_from(HEADER, data, at)
            end = at + HEADER_BYTES + length
            if end > len(data) and length <= _MOST_MESSAGE_BYTES and not give_up:
                self._needed = end - at
                break
            payload = data[at + HEADER_BYTES : end] if end <= len(data) else b""
            message = _decoded(payload) if payload and crc32(payload) == checksum else None
            if message:
                messages.append(message)
            at = end if message else at + 1
        self._held = bytearray(b"" if give_up else data[at:])
        return messages


def _decoded(payload: bytes) -> Message | None:
    if len(payload) < _PREFIX_BYTES:
        return None
    number, length = struct.unpack_from(_PREFIX, payload)
    try:
        fields = json.loads(payload[_PREFIX_BYTES : _PREFIX_BYTES + length])
    except (ValueError, RuntimeError):
        return None
    return Message(number, fields, payload[_PREFIX_BYTES + length :]) if isinstance(fields, dict) else None
