"""Keeps the observations of many games as arrays, and changes them straight from the patches.

Keeping each game's whole state current would cost more than all the rest of a step.
"""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._wire import Json

Arrays = dict[str, NDArray[Any]]
"""Named arrays, each with one entry for each game."""

ROWS = 24
COLUMNS = 10

# These are the values of a cell in the observed board.
_EMPTY = 0
_LOCKED = 1
_FALLING = 2
_LETTERS_TO_CELLS = bytes.maketrans(b".IOTJLSZG", bytes([_EMPTY] + [_LOCKED] * 8))

_NO_PIECE = 0
_PIECE_NUMBERS = {"I": 1, "O": 2, "T": 3, "J": 4, "L": 5, "S": 6, "Z": 7}

_COUNTS = ("score", "lines", "pieces")
_TRUNCATING_OUTCOMES = ("piece_limit", "time_up")
# Most patches have no field but these, and take a short cut.
_FIELDS_OF_A_MOVE = frozenset(("piece", "ghost", "time_ms"))


class Observer:
    def __init__(self, count: int, previews: int, width: int) -> None:
        self._width = width
        self.terminated = np.zeros(count, bool)
        self.truncated = np.zeros(count, bool)
        self.counts = {name: np.zeros(count, np.int64) for name in _COUNTS}

        # Row 0 is the bottom one here, as it is in the protocol.
        self._locked = np.zeros((count, ROWS, COLUMNS), np.uint8)
        # An observation has one shape, so the columns that a narrow field lacks are a wall in it.
        self._locked[:, :, width:] = _LOCKED
        self._pieces = np.zeros(count, np.int64)
        # Each game's falling piece is a list of [x, y], which is empty if there is none.
        self._falling_cells: list[list[list[int]]] = [[] for _ in range(count)]
        self._holds = np.zeros(count, np.int64)
        self._next = np.zeros((count, previews), np.uint8)

        self.spaces: dict[str, spaces.Space[Any]] = {
            "board": spaces.Box(_EMPTY, _FALLING, (ROWS, COLUMNS), np.uint8),
            "piece": spaces.Discrete(1 + len(_PIECE_NUMBERS)),
            "hold": spaces.Discrete(1 + len(_PIECE_NUMBERS)),
            "next": spaces.Box(_NO_PIECE, len(_PIECE_NUMBERS), (previews,), np.uint8),
        }

    def clear(self, index: int) -> None:
        self._locked[index, :, : self._width] = _EMPTY
        self._update_piece(index, None)
        self._holds[index] = _NO_PIECE
        self.terminated[index] = False
        self.truncated[index] = False
        for count in self.counts.values():
            count[index] = 0

    def update(self, index: int, patch: Json) -> None:
        """Apply a patch to one game. After `clear`, a whole state serves as a patch."""
        if "piece" in patch:
            self._update_piece(index, patch["piece"])
        if _FIELDS_OF_A_MOVE.issuperset(patch):
            return

        if "board" in patch:
            self._update_rows(index, patch["board"])
        for name in _COUNTS:
            if name in patch:
                self.counts[name][index] = patch[name]
        if "next" in patch:
            # A finite queue has ever fewer previews.
            pieces = [_PIECE_NUMBERS[letter] for letter in patch["next"]]
            self._next[index] = pieces + [_NO_PIECE] * (self._next.shape[1] - len(pieces))
        if "hold" in patch:
            self._holds[index] = _PIECE_NUMBERS.get(patch["hold"], _NO_PIECE)
        if "outcome" in patch:
            if patch["outcome"] in _TRUNCATING_OUTCOMES:
                self.truncated[index] = True
            else:
                self.terminated[index] = True

    def _update_piece(self, index: int, piece: Json | None) -> None:
        if piece is None:
            self._pieces[index] = _NO_PIECE
            self._falling_cells[index] = []
            return
        if "type" in piece:
            self._pieces[index] = _PIECE_NUMBERS[piece["type"]]
        if "cells" in piece:
            self._falling_cells[index] = piece["cells"]

    def _update_rows(self, index: int, rows: Json) -> None:
        for number, letters in rows.items():
            y = int(number)
            if y >= ROWS:
                continue
            if letters is None:
                self._locked[index, y, : self._width] = _EMPTY
            else:
                cells = letters.encode().translate(_LETTERS_TO_CELLS)
                self._locked[index, y, : self._width] = np.frombuffer(cells, np.uint8)

    def observe(self) -> Arrays:
        """Return every game's observation, in arrays that later steps leave alone."""
        # One assignment by flat positions is faster than one assignment for each cell.
        falling = []
        for index, cells in enumerate(self._falling_cells):
            for x, y in cells:
                if y < ROWS:
                    falling.append((index * ROWS + y) * COLUMNS + x)
        boards = self._locked.copy()
        boards.put(falling, _FALLING)

        top_row_first = np.flip(boards, axis=1)
        return {
            "board": top_row_first.copy(),
            "piece": self._pieces.copy(),
            "hold": self._holds.copy(),
            "next": self._next.copy(),
        }
