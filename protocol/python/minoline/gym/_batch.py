"""Many games in one engine, stepped with one write. A single environment is a batch of one.

Observations are kept as arrays and changed straight from the patches. Keeping each game's whole
state current would cost more than all the rest of a step.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain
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
_NO_PIECE = [[0, _ALL_ROWS - 1]] * 4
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
        self._options, self._reward = {"type": "new_game", "player": "gymnasium", **options}, reward
        try:
            snapshots = self.engine.request_many([self._options] * count)
            self.first_state: Json = snapshots[0]["state"]
            if self.first_state["status"] == "over":
                raise ValueError("with these options the game is over as it starts")
        except BaseException:
            self.engine.close()
            raise
        self.games: list[int] = [snapshot["game"] for snapshot in snapshots]
        self.terminated, self.truncated = np.zeros(count, bool), np.zeros(count, bool)
        self._locked = bytearray(count * _ALL_ROWS * COLUMNS)
        self._cells = [_NO_PIECE] * count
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
        indices = {game: index for index, game in enumerate(self.games)}
        # Each reply is dropped before the next is read, which keeps the garbage collector idle.
        for reply in self.engine._replies(lines + self.commands(actions)):
            patch = reply.get("patch")
            if patch is None and "state" in reply:
                patch, indices[reply["game"]], self.games[reply["id"]] = reply["state"], reply["id"], reply["game"]
            elif patch is None and "code" in reply:
                self.engine.close()
                raise EngineError(reply["code"], reply["message"])
            if patch:
                if "piece" in patch:
                    self._note_piece(indices[reply["game"]], patch["piece"])
                if not _MOVEMENT.issuperset(patch):
                    self._note_rest(indices[reply["game"]], patch)
            if "moves" in reply:
                self.note_moves(indices[reply["game"]], reply["moves"])
        rewards: NDArray[np.float64] = (self._counts[self._reward] - before).astype(np.float64)
        return rewards

    def _clear(self, index: int) -> None:
        size = _ALL_ROWS * COLUMNS
        self._locked[index * size : (index + 1) * size] = bytes(size)
        self._note_piece(index, None)
        for array in (self._holds, self.terminated, self.truncated, *self._counts.values()):
            array[index] = 0

    def _note_piece(self, index: int, piece: Json | None) -> None:
        if piece is None:
            self._cells[index], self._pieces[index] = _NO_PIECE, 0
            return
        if "cells" in piece:
            self._cells[index] = piece["cells"]
        if "type" in piece:
            self._pieces[index] = PIECES[piece["type"]]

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
        cells = np.frombuffer(bytes(chain.from_iterable(chain.from_iterable(self._cells))), np.uint8)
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
        self._step_ms = step_ms
        self.actions: list[str] = ["nothing", *(name for name in self.first_state["actions"] if name != "undo")]
        self.action_space = spaces.Discrete(len(self.actions))

    def commands(self, actions: dict[int, int]) -> list[str]:
        games, names, ms = self.games, self.actions, self._step_ms
        return [
            f'{{"type":"input","game":{games[at]},"action":"{names[key]}","advance_ms":{ms}}}'
            if key
            else f'{{"type":"advance","game":{games[at]},"ms":{ms}}}'
            for at, key in actions.items()
        ]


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
