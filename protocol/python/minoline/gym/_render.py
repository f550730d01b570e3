"""Shows the states of a game, or of the two games of a match: as text, as a picture, or in the terminal."""

import sys
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._wire import Json
from ._observer import ROWS_ABOVE_FIELD

METADATA: Json = {"render_modes": ["human", "ansi", "rgb_array"], "render_fps": 10}

_COLORS = {
    " ": (14, 14, 20),
    ".": (32, 32, 44),
    "G": (130, 130, 140),
    "I": (60, 200, 220),
    "O": (240, 210, 60),
    "T": (175, 90, 220),
    "J": (70, 110, 235),
    "L": (245, 150, 50),
    "S": (90, 205, 90),
    "Z": (235, 75, 85),
}
_PREVIEWS = {
    "I": ("    ", "IIII"),
    "O": (" OO ", " OO "),
    "T": (" T  ", "TTT "),
    "J": ("J   ", "JJJ "),
    "L": ("  L ", "LLL "),
    "S": (" SS ", "SS  "),
    "Z": ("ZZ  ", " ZZ "),
}
_NO_PREVIEW = "    "
# Video encoders like sizes that this divides.
_CELL_PIXELS = 16
_HOME_AND_CLEAR = "\x1b[H\x1b[J"


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise ValueError(f"render_mode is {mode!r}; expected one of {', '.join(METADATA['render_modes'])}")
    return mode


def render(mode: str | None, states: list[Json]) -> Any:
    if mode == "ansi":
        return _as_text(states)
    if mode == "rgb_array":
        return _as_picture(states)
    if mode == "human":
        _show(states)
    return None


def _field(state: Json) -> list[str]:
    """Return the rows, the top one first, with the falling piece in lower case."""
    height = state["height"] + ROWS_ABOVE_FIELD
    rows = [list(state["board"].get(str(y), "." * state["width"])) for y in range(height)]
    if "piece" in state:
        for x, y in state["piece"]["cells"]:
            if y < height:
                rows[y][x] = state["piece"]["type"].lower()
    return ["".join(row) for row in reversed(rows)]


def _as_text(states: list[Json]) -> str:
    return "\n".join("   ".join(rows) for rows in zip(*map(_field, states), strict=True))


def _with_previews(state: Json) -> list[str]:
    """Return the rows of the field, with the hold on their left and the next pieces on their right."""
    field = _field(state)
    for row in range(ROWS_ABOVE_FIELD):
        field[row] = field[row].replace(".", " ")

    def column_of(pieces: list[str]) -> list[str]:
        rows = [_NO_PREVIEW] * ROWS_ABOVE_FIELD
        for piece in pieces[: (state["height"] + 1) // 3]:
            rows += [*_PREVIEWS[piece], _NO_PREVIEW]
        return (rows + [_NO_PREVIEW] * len(field))[: len(field)]

    hold = column_of([state["hold"]] if "hold" in state else [])
    return [f" {left} {row} {right} " for left, row, right in zip(hold, field, column_of(state["next"]), strict=True)]


def _cells(states: list[Json]) -> NDArray[np.uint8]:
    rows = ["".join(parts).upper() for parts in zip(*map(_with_previews, states), strict=True)]
    rows.append(" " * len(rows[0]))
    return np.array([[_COLORS[letter] for letter in row] for row in rows], np.uint8)


def _as_picture(states: list[Json]) -> NDArray[np.uint8]:
    picture = _cells(states).repeat(_CELL_PIXELS, axis=0).repeat(_CELL_PIXELS, axis=1)
    picture[::_CELL_PIXELS] = _COLORS[" "]
    picture[:, ::_CELL_PIXELS] = _COLORS[" "]
    return picture


def _show(states: list[Json]) -> None:
    """A terminal gets one picture that moves, at a pace that can be followed. A file or a notebook gets text."""
    counts = "   ".join(f"score {state['score']}, lines {state['lines']}" for state in states)
    if not sys.stdout.isatty():
        print(f"{_as_text(states)}\n{counts}\n")
        return

    # Each character shows two cells, one above the other, so that a whole field fits any terminal.
    cells = _cells(states).tolist()
    lines = []
    for upper, lower in zip(cells[::2], [*cells[1::2], cells[-1]], strict=False):
        halves = (
            "\x1b[38;2;{};{};{};48;2;{};{};{}m▀".format(*top, *bottom) for top, bottom in zip(upper, lower, strict=True)
        )
        lines.append("".join(halves) + "\x1b[m")
    print(_HOME_AND_CLEAR + "\n".join([*lines, counts]), flush=True)
    time.sleep(1 / METADATA["render_fps"])
