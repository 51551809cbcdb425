"""Opens a station's stream, whether its address is that of the sound or of an .m3u or .pls playlist."""

import re
from http.client import HTTPException
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import (
    HTTPBasicAuthHandler,
    HTTPDigestAuthHandler,
    HTTPPasswordMgrWithDefaultRealm,
    OpenerDirector,
    Request,
    build_opener,
)

import av
from av.container import InputContainer

from airgist.errors import AirgistError

_MOST_BYTES = 100_000  # of a playlist
_MOST_ADDRESSES = 8  # that are tried at one opening, which also ends a playlist that names itself
_FETCH_S = 10
_PLS_ENTRY = re.compile(r"^\s*file\d+\s*=\s*(\S.*)", re.IGNORECASE | re.MULTILINE)
_M3U_ENTRY = re.compile(r"[a-z]+://\S+|[\w./%~?&=;-]+", re.IGNORECASE)  # a whole address, or a relative one
_LOGIN = re.compile(r"(?<=://)([^/?#]*)@")  # as FFmpeg reads it: up to the last @ before the path
_PORTS = {"http": 80, "https": 443}
_WEB = ("http://", "https://")
_STREAMING = (*_WEB, "rtsp://", "rtp://", "udp://")


def open_stream(address: str, options: dict[str, str], timeout_s: float) -> InputContainer:
    """Return the address opened, or the first entry of its playlist that gives sound.

    A playlist is known by what it holds, since stations publish them under any name. FFmpeg's own error is passed on
    if the address itself cannot be reached.
    """
    if container := _open_sound(address, options, timeout_s):
        return container
    waiting = _entries_at(address)
    if not waiting:
        raise AirgistError("the address gives neither sound nor a playlist of streams")
    for _ in range(_MOST_ADDRESSES):
        if not waiting:
            break
        entry = waiting.pop(0)
        try:
            if container := _open_sound(entry, options, timeout_s):
                return container
            waiting[:0] = _entries_at(entry)
        except (av.FFmpegError, OSError):
            continue
    raise AirgistError("no stream in the playlist could be played")


def entries(playlist: str, address: str) -> list[str]:
    """Return the streams that a playlist names, in order. It can name none of the box's own files."""
    lines = [line.strip() for line in playlist.splitlines()]
    named = _PLS_ENTRY.findall("\n".join(lines)) or filter(_M3U_ENTRY.fullmatch, lines)
    whole = (urljoin(address, entry) for entry in named)
    return list(dict.fromkeys(entry for entry in whole if entry.lower().startswith(_STREAMING)))


def _open_sound(address: str, options: dict[str, str], timeout_s: float) -> InputContainer | None:
    """Return the address opened, or None if what it gives is not sound."""
    try:
        container = av.open(address, options=options, timeout=timeout_s, metadata_errors="ignore")
    except av.InvalidDataError:
        return None
    if container.streams.audio:
        return container
    container.close()  # FFmpeg takes a .pls for song lyrics
    return None


def _entries_at(address: str) -> list[str]:
    """Fetch a playlist's entries. Its login goes to those on its own server, and to no other."""
    if not address.lower().startswith(_WEB):
        return []
    login, address = _split_login(address)
    try:
        server, request = _server_of(address), Request(address, headers={"User-Agent": "airgist"})
        with _opener(server, login).open(request, timeout=_FETCH_S) as reply:
            named = entries(reply.read(_MOST_BYTES).decode("utf-8-sig", "replace"), reply.url)
    except (HTTPException, ValueError):  # it is not HTTP, or names something that is not an address
        return []
    return [_with_login(entry, server, login) for entry in named]


def _split_login(address: str) -> tuple[str, str]:
    """Return an address's USER:PASSWORD, and the address without it, since urllib would take it for a host's name."""
    if found := _LOGIN.match(address, address.index("://") + len("://")):
        return found[1], address[: found.start()] + address[found.end() :]
    return "", address


def _server_of(address: str) -> str:
    """Return an address up to its path. The port is always given, so that urllib never takes HTTP for HTTPS."""
    url = urlsplit(address)
    server = f"{url.scheme}://{url.netloc.lower()}"
    return server if re.search(r":\d+$", server) else f"{server}:{_PORTS.get(url.scheme, 0)}"


def _opener(server: str, login: str) -> OpenerDirector:
    """Return an opener that gives the login if this server asks for it, in either of the ways that FFmpeg does."""
    passwords = HTTPPasswordMgrWithDefaultRealm()
    if login:
        user, _, password = unquote(login).partition(":")
        passwords.add_password(None, server, user, password)
    return build_opener(HTTPBasicAuthHandler(passwords), HTTPDigestAuthHandler(passwords))


def _with_login(entry: str, server: str, login: str) -> str:
    """Return an entry with the login, if it is on that server and has none of its own."""
    if login and _server_of(entry) == server:  # a login of its own makes them differ
        return entry.replace("://", f"://{login}@", 1)
    return entry
