"""Many games in one engine, stepped with one write. A single environment is a batch of one."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from .._engine import Engine
from .._wire import EngineError, Json, encode
from ._observer import COLUMNS, ROWS, Arrays, Observer

ORIENTATIONS = {name: number for number, name in enumerate(("north", "east", "south", "west"))}

_NOT_FOR_AN_ENVIRONMENT = {
    "seed": "give it to `reset`",
    "clock": "time passes with the steps",
    "countdown_ms": "an episode starts at once",
}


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
        if count < 1:
            raise ValueError(f"num_envs is {count}; expected 1 or more")
        if reward not in ("lines", "score"):
            raise ValueError(f'reward is {reward!r}; expected "lines" or "score"')
        for name in options.keys() & _NOT_FOR_AN_ENVIRONMENT:
            raise ValueError(f"an environment takes no `{name}`: {_NOT_FOR_AN_ENVIRONMENT[name]}")
        # No observation has the ghost, and it is a quarter of a delta.
        overrides = {"ghost": False, **(options.pop("overrides", None) or {})}
        self._options = {"type": "new_game", "player": "gymnasium", "overrides": overrides, **options}
        self._spawn = partial(Engine.spawn, command, watchable=watchable)
        self.count, self._reward = count, reward
        self.first_state = self._start()
        self.observer = Observer(count, len(self.first_state["next"]))
        self.spaces = self.observer.spaces

    def _start(self) -> Json:
        """Start an engine with its games. Returns the state of one."""
        self.engine = self._spawn()
        try:
            snapshots = self.engine.request_many([{**self._options, "record": False}] * self.count)
            state: Json = snapshots[0]["state"]
            if state["status"] == "over":
                raise ValueError("with these options the game is over as it starts")
        except BaseException:
            self.engine.close()
            raise
        self.games: list[int] = [snapshot["game"] for snapshot in snapshots]
        self._indices = {game: index for index, game in enumerate(self.games)}
        # Still set after a step that an exception such as Ctrl-C has cut short.
        self._is_mid_step = False
        return state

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
        if self._is_mid_step:
            if len(seeds) < self.count:
                raise ResetNeeded("the last step was cut short; call `reset`")
            self.engine.close()
            self._start()
        self._is_mid_step = True
        lines = self._restart(seeds) + self.commands(actions)
        before = self.observer.counts[self._reward].copy()
        indices, note = self._indices, self.observer.note
        # Each reply is dropped before the next is read, which keeps the garbage collector idle.
        for reply in self.engine._replies(lines):
            if "patch" in reply:
                note(indices[reply["game"]], reply["patch"])
            elif "state" in reply:
                self.games[reply["id"]], indices[reply["game"]] = reply["game"], reply["id"]
                note(reply["id"], reply["state"])
            elif "code" in reply:
                raise EngineError(reply["code"], reply["message"])
            if "moves" in reply:
                self.note_moves(indices[reply["game"]], reply["moves"])
        rewards: NDArray[np.float64] = (self.observer.counts[self._reward] - before).astype(np.float64)
        self._is_mid_step = False
        return rewards

    def _restart(self, seeds: dict[int, int]) -> list[str]:
        """Forget these games. Returns the lines that replace them."""
        if seeds and self._options.get("record"):
            # Otherwise the recording of a game that is not over would be kept for ever, as unfinished.
            list(self.engine._replies([f'{{"type":"forfeit","game":{self.games[index]}}}' for index in seeds]))
        # The closes come first, because starting a game would close a finished one by itself.
        lines = [f'{{"type":"close","game":{self.games[index]}}}' for index in seeds]
        for index, seed in seeds.items():
            lines += [encode({**self._options, "seed": seed, "id": index}), *self.commands_after_start()]
            del self._indices[self.games[index]]
            self.observer.clear(index)
        return lines

    def observe(self) -> Arrays:
        return self.observer.observe()

    def info(self) -> Arrays:
        return {name: array.copy() for name, array in self.observer.counts.items()}


class KeysBatch(Batch):
    def __init__(self, count: int, *, step_ms: int = 100, **options: Any) -> None:
        if operator.index(step_ms) < 0:
            raise ValueError(f"step_ms is {step_ms}; expected 0 or more")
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
        self._results = f'"results":{encode(results)}'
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
