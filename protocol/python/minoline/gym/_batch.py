"""Many games in one engine, stepped with one write. A single environment is a batch of one.

Observations are kept as arrays and changed straight from the patches. Keeping each game's whole
state current would cost more than all the rest of a step.
"""

import json
import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._engine import Engine
from .._wire import EngineError, Json

ROWS, COLUMNS = 24, 10
PIECES = {letter: number for number, letter in enumerate("IOTJLSZ", 1)}
ORIENTATIONS = {name: number for number, name in enumerate(("north", "east", "south", "west"))}
COUNTS = ("score", "lines", "pieces")

_FILLED = bytes.maketrans(b".IOTJLSZG", bytes([0] + [1] * 8))
# The engine's forty rows, and one more to which the cells of an absent piece are sent.
_ALL_ROWS = 41
_NO_PIECE = bytes([0, _ALL_ROWS - 1] * 4)
_put_cells = struct.Struct("8B").pack_into
# A patch with nothing else in it only moves the piece.
_MOVEMENT = frozenset(("piece", "ghost", "time_ms"))

Arrays = dict[str, NDArray[Any]]


class Batch(ABC):
    action_space: spaces.Discrete[np.int64]

    def __init__(
        self,
        count: int,
        *,
        reward: Literal["lines", "score"] = "lines",
        command: Sequence[str] = ("minoline", "engine"),
        watchable: bool = True,
        **options: Any,
    ) -> None:
        if reward not in ("lines", "score"):
            raise ValueError(f'reward is {reward!r}; expected "lines" or "score"')
        self.engine = Engine.spawn(command, watchable=watchable)
        # No observation has the ghost, and it is a quarter of a delta.
        overrides = {"ghost": False, **(options.pop("overrides", None) or {})}
        self._options = {"type": "new_game", "player": "gymnasium", "overrides": overrides, **options}
        self._reward = reward
        try:
            snapshots = self.engine.request_many([self._options] * count)
            self.first_state: Json = snapshots[0]["state"]
            if self.first_state["status"] == "over":
                raise ValueError("with these options the game is over as it starts")
        except BaseException:
            self.engine.close()
            raise
        self.games: list[int] = [snapshot["game"] for snapshot in snapshots]
        self._indices = {game: index for index, game in enumerate(self.games)}
        self.terminated, self.truncated = np.zeros(count, bool), np.zeros(count, bool)
        self._locked = bytearray(count * _ALL_ROWS * COLUMNS)
        self._cells = bytearray(_NO_PIECE * count)
        self._counts = {name: np.zeros(count, np.int64) for name in COUNTS}
        self._pieces, self._holds = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._next = np.zeros((count, len(self.first_state["next"])), np.uint8)
        self.spaces: dict[str, spaces.Space[Any]] = {
            "board": spaces.Box(0, 2, (ROWS, COLUMNS), np.uint8),
            "piece": spaces.Discrete(8),
            "hold": spaces.Discrete(8),
            "next": spaces.Box(0, 7, self._next.shape[1:], np.uint8),
        }

    @abstractmethod
    def commands(self, actions: dict[int, int]) -> list[str]:
        """The lines that carry out an action in each of these games."""

    def commands_after_start(self) -> list[str]:
        return []

    def note_moves(self, index: int, moves: list[Json]) -> None:  # noqa: B027
        """Called with the placements in a reply."""

    def step(self, actions: dict[int, int], seeds: dict[int, int]) -> NDArray[np.float64]:
        """Start the games in `seeds` afresh, and act in the others. Returns each game's reward."""
        if actions and not 0 <= min(actions.values()) <= max(actions.values()) < self.action_space.n:
            raise ValueError(f"an action is not in {self.action_space}")
        # The closes come first, because starting a game would close a finished one by itself.
        lines = [f'{{"type":"close","game":{self.games[index]}}}' for index in seeds]
        for index, seed in seeds.items():
            lines += [json.dumps({**self._options, "seed": seed, "id": index}), *self.commands_after_start()]
            self._clear(index)
        before = self._counts[self._reward].copy()
        indices = self._indices
        # Each reply is dropped before the next is read, which keeps the garbage collector idle.
        for reply in self.engine._replies(lines + self.commands(actions)):
            if "patch" in reply:
                index, patch = indices[reply["game"]], reply["patch"]
            else:
                index, patch = self._note_other(reply)
            if piece := patch.get("piece"):
                if "cells" in piece:
                    a, b, c, d = piece["cells"]
                    _put_cells(self._cells, 8 * index, *a, *b, *c, *d)
                if "type" in piece:
                    self._pieces[index] = PIECES[piece["type"]]
            elif "piece" in patch:
                self._remove_piece(index)
            if not _MOVEMENT.issuperset(patch):
                self._note_rest(index, patch)
            if "moves" in reply:
                self.note_moves(index, reply["moves"])
        rewards: NDArray[np.float64] = (self._counts[self._reward] - before).astype(np.float64)
        return rewards

    def _clear(self, index: int) -> None:
        size = _ALL_ROWS * COLUMNS
        self._locked[index * size : (index + 1) * size] = bytes(size)
        self._remove_piece(index)
        for array in (self._holds, self.terminated, self.truncated, *self._counts.values()):
            array[index] = 0

    def _remove_piece(self, index: int) -> None:
        _put_cells(self._cells, 8 * index, *_NO_PIECE)
        self._pieces[index] = 0

    def _note_other(self, reply: Json) -> tuple[int, Json]:
        """For a reply that is no delta: its game's index, and a patch that does as much as it."""
        if reply["type"] == "error":
            self.engine.close()
            raise EngineError(reply["code"], reply["message"])
        if reply["type"] == "snapshot":
            index = reply["id"]
            del self._indices[self.games[index]]
            self.games[index], self._indices[reply["game"]] = reply["game"], index
        return self._indices.get(reply.get("game", 0), 0), reply.get("state", {})

    def _note_rest(self, index: int, patch: Json) -> None:
        for y, row in patch.get("board", {}).items():
            start = (index * _ALL_ROWS + int(y)) * COLUMNS
            self._locked[start : start + COLUMNS] = row.encode().translate(_FILLED) if row else bytes(COLUMNS)
        for name in COUNTS:
            if name in patch:
                self._counts[name][index] = patch[name]
        if "next" in patch:
            self._next[index] = [PIECES[letter] for letter in patch["next"]]
        if "hold" in patch:
            self._holds[index] = PIECES[patch["hold"]]
        if "outcome" in patch:
            (self.truncated if patch["outcome"] in ("piece_limit", "time_up") else self.terminated)[index] = True

    def observe(self) -> Arrays:
        count = len(self.games)
        boards = np.frombuffer(self._locked, np.uint8).reshape(count, _ALL_ROWS, COLUMNS).copy()
        cells = np.frombuffer(self._cells, np.uint8)
        boards[np.arange(count).repeat(4), cells[1::2], cells[::2]] = 2
        return {
            "board": boards[:, ROWS - 1 :: -1].copy(),
            "piece": self._pieces.copy(),
            "hold": self._holds.copy(),
            "next": self._next.copy(),
        }

    def info(self) -> Arrays:
        return {name: array.copy() for name, array in self._counts.items()}


class KeysBatch(Batch):
    def __init__(self, count: int, *, step_ms: int = 100, **options: Any) -> None:
        super().__init__(count, **options)
        self.actions: list[str] = ["nothing", *(name for name in self.first_state["actions"] if name != "undo")]
        self.action_space = spaces.Discrete(len(self.actions))
        keys = (f'"type":"input","action":"{name}","advance_ms":{step_ms}' for name in self.actions[1:])
        self._fields = [f'"type":"advance","ms":{step_ms}', *keys]

    def commands(self, actions: dict[int, int]) -> list[str]:
        games, fields = self.games, self._fields
        return [f'{{{fields[key]},"game":{games[at]}}}' for at, key in actions.items()]


class PlacementsBatch(Batch):
    ACTIONS = 2 * len(ORIENTATIONS) * COLUMNS * ROWS

    def __init__(self, count: int, *, results: bool = False, **options: Any) -> None:
        super().__init__(count, **options)
        self._results = f'"results":{json.dumps(results)}'
        self.action_space = spaces.Discrete(self.ACTIONS)
        self.spaces["action_mask"] = spaces.MultiBinary(self.ACTIONS)
        # For each game, by action: the move's index in the engine's list, and the move.
        self.legal: list[dict[int, tuple[int, Json]]] = [{} for _ in range(count)]
        self.masks = np.zeros((count, self.ACTIONS), np.int8)

    def commands_after_start(self) -> list[str]:
        return [f'{{"type":"placements",{self._results}}}']

    def commands(self, actions: dict[int, int]) -> list[str]:
        return [
            f'{{"type":"place","game":{self.games[at]},"index":{legal[0]},"placements":true,{self._results}}}'
            for at, action in actions.items()
            if (legal := self.legal[at].get(action))
        ]

    def note_moves(self, index: int, moves: list[Json]) -> None:
        # Where one location has several spins the best comes last, and so it is the one that stays.
        self.legal[index] = {
            ((move["hold"] * 4 + ORIENTATIONS[at["orientation"]]) * COLUMNS + at["x"]) * ROWS + at["y"]: (number, move)
            for number, move in enumerate(moves)
            if (at := move["location"])["y"] < ROWS
        }
        self.masks[index] = 0
        self.masks[index, list(self.legal[index])] = 1

    def observe(self) -> Arrays:
        return {**super().observe(), "action_mask": self.masks.copy()}

    def info(self) -> Arrays:
        return {**super().info(), "action_mask": self.masks.copy()}
