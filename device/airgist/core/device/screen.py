"""Lays out the 128 × 64 display, as marks that a driver draws: health first, then level, key words and hits."""

from airgist.core.device.health import BEHIND, CLOCK_UNSET, RECORDING, STARTING, advice

WIDTH, HEIGHT = 128, 64
TEXT, DARK_TEXT, BOX, FILL = range(4)  # each mark is (kind, x, y, text) or (kind, x, y, (width, height))
_TITLE_HEIGHT = 12
_METER_Y, _METER_HEIGHT = 14, 4
_ROWS_Y, _ROW_HEIGHT = (19, 30, 41, 52), 11
_SHIFTS = ((0, 0), (1, 0), (1, 1), (0, 1))  # a still picture burns in
_SHIFT_S = 60
_LOWEST_DBFS = -60
_BACK_TO_FIRST_S = 60
DIM_AFTER_S = 300


class View:
    """What there is to show."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.level_dbfs: float | None = None
        self.time = ""  # local; empty while the clock is unset
        self.headline = ""
        self.keywords: list[str] = []
        self.hits: list[tuple[int, str, str]] = []  # a rising number, the time, the watched phrase; latest last
        self.details: list[str] = []
        self.notice = ""  # such as a mistake in the settings


class Screen:
    """The button clears an alert, and otherwise turns the page."""

    def __init__(self, character_width: int = 6) -> None:
        self._character_width = character_width
        self._columns = (WIDTH - 2) // character_width
        self._page = 0
        self._cleared = -1  # the number of the last hit that the owner has seen
        self._pressed_s = 0

    def press(self, view: View, now_s: int) -> None:
        if self._alerts(view):
            self._cleared, self._page = view.hits[-1][0], 0
        elif not self.is_dim(view, now_s):  # the first press only wakes it
            self._page += 1
        self._pressed_s = now_s

    def is_dim(self, view: View, now_s: int) -> bool:
        return now_s - self._pressed_s > DIM_AFTER_S and not self._alerts(view)

    def marks(self, view: View, now_s: int) -> list[tuple[int, int, int, object]]:
        if now_s - self._pressed_s > _BACK_TO_FIRST_S:
            self._page = 0
        state = view.faults[0] if view.faults else RECORDING
        ink, clock = DARK_TEXT if view.faults else TEXT, view.time or "--:--"
        marks: list[tuple[int, int, int, object]] = [(FILL, 0, 0, (WIDTH - 1, _TITLE_HEIGHT))] if view.faults else []
        title = state.upper() + ("+" if len(view.faults) > 1 else "")
        marks.append((ink, 1, 0, title))
        if len(title) + len(clock) < self._columns:
            marks.append((ink, WIDTH - 2 - len(clock) * self._character_width, 0, clock))
        marks.append((BOX, 0, _METER_Y, (WIDTH - 1, _METER_HEIGHT)))
        if view.level_dbfs is not None and view.level_dbfs > _LOWEST_DBFS:
            share = min(1, 1 - view.level_dbfs / _LOWEST_DBFS)
            marks.append((FILL, 0, _METER_Y, (max(1, int((WIDTH - 1) * share)), _METER_HEIGHT)))
        alerting = bool(self._alerts(view))
        if alerting:
            marks.append((FILL, 0, _ROWS_Y[0], (WIDTH - 1, _ROW_HEIGHT)))
        for y, line in zip(_ROWS_Y, self._lines(view)):
            marks.append((DARK_TEXT if alerting and y == _ROWS_Y[0] else TEXT, 1, y, self._fitted(line)))
        right, down = _SHIFTS[now_s // _SHIFT_S % len(_SHIFTS)]
        return [(kind, x + right, y + down, what) for kind, x, y, what in marks]

    def _alerts(self, view: View) -> list[tuple[int, str, str]]:
        return [hit for hit in view.hits if hit[0] > self._cleared]

    def _lines(self, view: View) -> list[str]:
        alerts = self._alerts(view)
        if alerts:
            return ["HEARD" + (" x" + str(len(alerts)) if len(alerts) > 1 else "")] + _hit_lines(alerts)
        # These lose nothing, so they leave the first page to the key words.
        urgent = [fault for fault in view.faults if fault not in (STARTING, BEHIND, CLOCK_UNSET)]
        pages = [self._wrapped(advice(fault)) for fault in urgent[:1]]
        if view.notice:
            pages.append(self._wrapped(view.notice))
        if view.headline:
            pages.append(self._story_lines(view))
        pages.append(view.keywords or ["No words yet"])
        if view.hits:
            pages.append(["Watch hits"] + _hit_lines(view.hits))
        pages += [[fault.upper()] + self._wrapped(advice(fault)) for fault in view.faults if fault not in urgent[:1]]
        if view.details:
            pages.append(view.details)
        return pages[self._page % len(pages)]

    def _story_lines(self, view: View) -> list[str]:
        """Give the headline up to three lines, and the key words the last."""
        lines, n_rows = self._wrapped(view.headline), len(_ROWS_Y) - 1
        if len(lines) > n_rows:
            lines = lines[: n_rows - 1] + [" ".join(lines[n_rows - 1 :])]
        return lines + [""] * (n_rows - len(lines)) + ["> " + ", ".join(view.keywords)]

    def _wrapped(self, text: str) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and len(lines[-1]) + 1 + len(word) <= self._columns:
                lines[-1] += " " + word
            else:
                lines.append(word)
        return lines

    def _fitted(self, line: str) -> str:
        return line if len(line) <= self._columns else line[: self._columns - 2] + ".."


def _hit_lines(hits: list[tuple[int, str, str]]) -> list[str]:
    return [(time + " " + phrase).strip() for _, time, phrase in reversed(hits)]
