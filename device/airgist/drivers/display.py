"""Draws the marks of `core.device.screen`, on an OLED panel, in a terminal or to a PNG file."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from airgist.core.device.screen import BOX, DARK_TEXT, FILL, HEIGHT, WIDTH
from airgist.errors import AirgistError

Marks = list[tuple[int, int, int, object]]  # as `Screen.marks` gives them
Show = Callable[[Image.Image, bool], None]  # takes a frame, and whether to dim it
PANELS = ("ssd1306", "sh1106")
_NO_OPERATION = 0xE3
_I2C_PORT, _I2C_ADDRESS = 1, 0x3C
_DIM, _BRIGHT = 1, 160  # contrasts, of 255
_CHARACTER_WIDTH = 6
_BLANK_BRAILLE = 0x2800


def draw(marks: Marks) -> Image.Image:
    image = Image.new("1", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(image)
    for kind, x, y, what in marks:
        if kind in (BOX, FILL):
            width, height = cast(tuple[int, int], what)
            pen.rectangle((x, y, x + width - 1, y + height - 1), fill=1 if kind == FILL else None, outline=1)
        else:
            plain = anyascii(str(what))  # the font has no other letters
            # The leading space is for glyphs that reach left, which the font cuts off at the start of a line.
            pen.text((x - _CHARACTER_WIDTH, y), f" {plain}", 0 if kind == DARK_TEXT else 1, _font())
    return image


def open_display(name: str, bus: Any = None) -> Show:
    """Return what shows a frame. `name` is a panel, "terminal", or the path of a PNG file."""
    if name in PANELS:
        return _panel(name, bus)
    if name == "terminal":
        return _in_terminal
    if not name.lower().endswith(".png"):
        raise AirgistError(f"{name} is not a display. Give {', '.join(PANELS)}, terminal, none, or a .png file.")

    def to_file(image: Image.Image, _: bool) -> None:
        image.save(f"{name}.part", "PNG")
        Path(f"{name}.part").replace(name)

    return to_file


def _panel(name: str, bus: Any) -> Show:
    from luma.oled import device

    bus = bus or _bus()
    bus.command(_NO_OPERATION)  # fails if there is no panel. luma keeps every device until exit, even one that failed
    panel = getattr(device, name)(bus)

    def show(image: Image.Image, dim: bool) -> None:
        panel.contrast(_DIM if dim else _BRIGHT)
        panel.display(image)

    return show


@cache
def _bus() -> Any:
    from luma.core.interface.serial import i2c

    return i2c(port=_I2C_PORT, address=_I2C_ADDRESS)


def _in_terminal(image: Image.Image, _: bool) -> None:
    """Draw in Braille characters, each of which holds two by four pixels."""
    dots = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))
    rows = (
        "".join(
            chr(_BLANK_BRAILLE + sum(1 << i for i, (dx, dy) in enumerate(dots) if image.getpixel((x + dx, y + dy))))
            for x in range(0, WIDTH, 2)
        )
        for y in range(0, HEIGHT, 4)
    )
    sys.stdout.write("\x1b[H\x1b[J" + "\n".join(rows) + "\n")
    sys.stdout.flush()


@cache
def _font() -> ImageFont.ImageFont:
    return ImageFont.load_default_imagefont()  # 6 × 11, and part of Pillow
