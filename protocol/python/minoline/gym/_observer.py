"""Observations as arrays, changed straight from the patches.

Keeping each game's whole state current would cost more than all the rest of a step.
"""

import struct
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._wire import Json

ROWS, COLUMNS = 24, 10
PIECES = {letter: number for number, letter in enumerate("IOTJLSZ", 1)}
COUNTS = ("score", "lines", "pieces")

_FILLED = bytes.maketrans(b".IOTJLSZG", bytes([0] + [1] * 8))
# The engine's forty rows, and one more to which the cells of an absent piece are sent.
_ALL_ROWS = 41
_NO_PIECE = bytes([0, _ALL_ROWS - 1] * 4)
_put_cells = struct.Struct("8B").pack_into
# A patch with nothing else in it only moves the piece.
_MOVEMENT = frozenset(("piece", "ghost", "time_ms"))

Arrays = dict[str, NDArray[Any]]


class Observer:
    def __init__(self, count: int, previews: int) -> None:
        self.terminated, self.truncated = np.zeros(count, bool), np.zeros(count, bool)
        self.counts = {name: np.zeros(count, np.int64) for name in COUNTS}
        self._locked = bytearray(count * _ALL_ROWS * COLUMNS)
        self._cells = bytearray(_NO_PIECE * count)
        self._pieces, self._holds = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._next = np.zeros((count, previews), np.uint8)
        self.spaces: dict[str, spaces.Space[Any]] = {
            "board": spaces.Box(0, 2, (ROWS, COLUMNS), np.uint8),
            "piece": spaces.Discrete(8),
            "hold": spaces.Discrete(8),
            "next": spaces.Box(0, 7, (previews,), np.uint8),
        }

    def clear(self, index: int) -> None:
        size = _ALL_ROWS * COLUMNS
        self._locked[index * size : (index + 1) * size] = bytes(size)
        self.note(index, {"piece": None})
        for array in (self._holds, self.terminated, self.truncated, *self.counts.values()):
            array[index] = 0

    def note(self, index: int, patch: Json) -> None:
        """After `clear`, a whole state serves as a patch."""
        if piece := patch.get("piece"):
            if "cells" in piece:
                a, b, c, d = piece["cells"]
                _put_cells(self._cells, 8 * index, *a, *b, *c, *d)
            if "type" in piece:
                self._pieces[index] = PIECES[piece["type"]]
        elif "piece" in patch:
            _put_cells(self._cells, 8 * index, *_NO_PIECE)
            self._pieces[index] = 0
        if not _MOVEMENT.issuperset(patch):
            self._note_rest(index, patch)

    def _note_rest(self, index: int, patch: Json) -> None:
        if "board" in patch:
            for y, row in patch["board"].items():
                start = (index * _ALL_ROWS + int(y)) * COLUMNS
                self._locked[start : start + COLUMNS] = row.encode().translate(_FILLED) if row else bytes(COLUMNS)
        for name in COUNTS:
            if name in patch:
                self.counts[name][index] = patch[name]
        if "next" in patch:
            self._next[index] = [PIECES[letter] for letter in patch["next"]]
        if "hold" in patch:
            self._holds[index] = PIECES[patch["hold"]]
        if "outcome" in patch:
            (self.truncated if patch["outcome"] in ("piece_limit", "time_up") else self.terminated)[index] = True

    def observe(self) -> Arrays:
        count = len(self._pieces)
        boards = np.frombuffer(self._locked, np.uint8).reshape(count, _ALL_ROWS, COLUMNS).copy()
        cells = np.frombuffer(self._cells, np.uint8)
        boards[np.arange(count).repeat(4), cells[1::2], cells[::2]] = 2
        return {
            "board": boards[:, ROWS - 1 :: -1].copy(),
            "piece": self._pieces.copy(),
            "hold": self._holds.copy(),
            "next": self._next.copy(),
        }
