"""Many games in one engine, stepped with one write. A single environment is a batch of one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._engine import Engine, Game
from .._wire import Json

ROWS, COLUMNS = 24, 10
PIECES = {letter: number for number, letter in enumerate("IOTJLSZ", 1)}
ORIENTATIONS = {name: number for number, name in enumerate(("north", "east", "south", "west"))}
_FILLED = bytes.maketrans(b".IOTJLSZG", bytes([0] + [1] * 8))
_ENDED_BY_A_LIMIT = ("piece_limit", "time_up")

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
            self.games = [self.engine.start(self._options) for _ in range(count)]
            if self.games[0].over:
                raise ValueError("with these options the game is over as it starts")
        except BaseException:
            self.engine.close()
            raise
        # For each game, its locked cells as drawn, and the count of pieces that they are from.
        self._locked = [(-1, b"")] * count
        self.spaces: dict[str, spaces.Space[Any]] = {
            "board": spaces.Box(0, 2, (ROWS, COLUMNS), np.uint8),
            "piece": spaces.Discrete(8),
            "hold": spaces.Discrete(8),
            "next": spaces.Box(0, 7, (len(self.games[0].state["next"]),), np.uint8),
        }

    @abstractmethod
    def commands(self, index: int, action: int) -> list[str]:
        """The lines that carry out an action."""

    def commands_after_start(self) -> list[str]:
        return []

    def note(self, index: int, last_reply: Json) -> None:  # noqa: B027
        """Called with the last reply to a game's lines."""

    def step(self, actions: dict[int, int], seeds: dict[int, int]) -> list[float]:
        """Start the games in `seeds` afresh, and act in the others. Returns each game's reward."""
        before = [game.state[self._reward] for game in self.games]
        # The closes come first, because starting a game would close a finished one by itself.
        lines = [f'{{"type":"close","game":{self.games[index].id}}}' for index in seeds]
        spans = {}
        for index, seed in seeds.items():
            own = [json.dumps({**self._options, "seed": seed}), *self.commands_after_start()]
            spans[index] = (len(lines), len(lines) + len(own))
            lines += own
        for index, action in actions.items():
            if not 0 <= action < self.action_space.n:
                raise ValueError(f"action {action} is not in {self.action_space}")
            if own := self.commands(index, action):
                spans[index] = (len(lines), len(lines) + len(own))
                lines += own
        replies = self.engine._request_lines(lines)
        for index, (first, end) in spans.items():
            if index in seeds:
                self.games[index], self._locked[index] = self.engine._adopt(replies[first]), (-1, b"")
                before[index] = 0
            self.note(index, replies[end - 1])
        return [float(game.state[self._reward] - old) for game, old in zip(self.games, before, strict=True)]

    def observe(self) -> Arrays:
        boards, pieces, holds, queues = bytearray(), [], [], bytearray()
        for index, game in enumerate(self.games):
            state = game.state
            if self._locked[index][0] != state["pieces"]:
                self._locked[index] = (state["pieces"], _draw(state["board"]))
            boards += self._locked[index][1]
            piece = state.get("piece")
            for x, y in piece["cells"] if piece else ():
                if y < ROWS:
                    boards[x - (y + 1) * COLUMNS] = 2
            pieces.append(PIECES[piece["type"]] if piece else 0)
            holds.append(PIECES.get(state.get("hold", ""), 0))
            queues.extend(map(PIECES.__getitem__, state["next"]))
        count = len(self.games)
        return {
            "board": np.frombuffer(boards, np.uint8).reshape(count, ROWS, COLUMNS),
            "piece": np.array(pieces, np.int64),
            "hold": np.array(holds, np.int64),
            "next": np.array(queues, np.uint8).reshape(count, len(queues) // count),
        }

    def info(self) -> Arrays:
        return {name: np.array([game.state[name] for game in self.games]) for name in ("score", "lines", "pieces")}

    def ends(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which games are terminated, and which are truncated."""
        outcomes = [game.state.get("outcome") for game in self.games]
        truncated = np.array([outcome in _ENDED_BY_A_LIMIT for outcome in outcomes])
        return np.array([outcome is not None for outcome in outcomes]) & ~truncated, truncated


def _draw(board: dict[str, str]) -> bytes:
    rows = (board.get(str(y), "." * COLUMNS) for y in reversed(range(ROWS)))
    return "".join(rows).encode().translate(_FILLED)


def picture(game: Game) -> str:
    piece = game.state.get("piece") or {"cells": []}
    rows = [list(game.state["board"].get(str(y), "." * COLUMNS)) for y in range(40)]
    for x, y in piece["cells"]:
        rows[y][x] = piece["type"].lower()
    return "\n".join("".join(row) for row in reversed(rows[:ROWS]))


class KeysBatch(Batch):
    def __init__(self, count: int, *, step_ms: int = 100, **options: Any) -> None:
        super().__init__(count, **options)
        self._step_ms = step_ms
        self.actions: list[str] = ["nothing", *(name for name in self.games[0].state["actions"] if name != "undo")]
        self.action_space = spaces.Discrete(len(self.actions))

    def commands(self, index: int, action: int) -> list[str]:
        game = self.games[index].id
        advance = f'{{"type":"advance","game":{game},"ms":{self._step_ms}}}'
        if action == 0:
            return [advance]
        return [f'{{"type":"input","game":{game},"action":"{self.actions[action]}"}}', advance]


class PlacementsBatch(Batch):
    ACTIONS = 2 * len(ORIENTATIONS) * COLUMNS * ROWS

    def __init__(self, count: int, *, results: bool = False, **options: Any) -> None:
        super().__init__(count, **options)
        self._results = json.dumps(results)
        self.action_space = spaces.Discrete(self.ACTIONS)
        self.spaces["action_mask"] = spaces.MultiBinary(self.ACTIONS)
        # For each game, by action: the move's index in the engine's list, and the move.
        self.legal: list[dict[int, tuple[int, Json]]] = [{} for _ in range(count)]

    def commands_after_start(self) -> list[str]:
        return [f'{{"type":"placements","results":{self._results}}}']

    def commands(self, index: int, action: int) -> list[str]:
        if action not in self.legal[index]:
            return []
        game, move = self.games[index].id, self.legal[index][action][0]
        return [f'{{"type":"place","game":{game},"index":{move},"placements":true,"results":{self._results}}}']

    def note(self, index: int, last_reply: Json) -> None:
        # Where one location has several spins the best comes last, and so it is the one that stays.
        self.legal[index] = {
            ((move["hold"] * 4 + ORIENTATIONS[at["orientation"]]) * COLUMNS + at["x"]) * ROWS + at["y"]: (number, move)
            for number, move in enumerate(last_reply["moves"])
            if (at := move["location"])["y"] < ROWS
        }

    def masks(self) -> NDArray[np.int8]:
        masks = np.zeros((len(self.games), self.ACTIONS), np.int8)
        for mask, legal in zip(masks, self.legal, strict=True):
            mask[list(legal)] = 1
        return masks

    def observe(self) -> Arrays:
        return {**super().observe(), "action_mask": self.masks()}

    def info(self) -> Arrays:
        return {**super().info(), "action_mask": self.masks()}
