"""Runs many games in one engine, and steps them with one write. A single environment is a batch of one.

A game is known by its index in the batch. The engine's number for it changes with every episode.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from .._engine import Engine
from .._wire import Json, encode, raise_if_error
from ._observer import COLUMNS, ROWS, Arrays, Observer

# These options of `new_game` make no sense in an environment, each for the reason given.
_REFUSED_OPTIONS = {
    "seed": "give it to `reset`",
    "clock": "time passes with the steps",
    "countdown_ms": "an episode starts at once",
}


class Batch(ABC):
    """A subclass says what an action is, by turning actions into commands."""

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
        for name, reason in _REFUSED_OPTIONS.items():
            if name in options:
                raise ValueError(f"an environment takes no `{name}`: {reason}")

        self.count = count
        self._reward = reward
        self._command = command
        self._watchable = watchable

        # No observation has the ghost, and it is a quarter of a delta.
        overrides = {"ghost": False}
        overrides.update(options.pop("overrides", None) or {})
        self._new_game = {"type": "new_game", "player": "gymnasium", "overrides": overrides, **options}

        self.first_state = self._start_engine()
        self.observer = Observer(count, previews=len(self.first_state["next"]), width=self.first_state["width"])
        self.spaces = self.observer.spaces

    def _start_engine(self) -> Json:
        """Start an engine with games that stand in until the first reset. Return the state of one."""
        self._engine = Engine.spawn(self._command, watchable=self._watchable)
        try:
            snapshots = self._engine.request_many([{**self._new_game, "record": False}] * self.count)
            state: Json = snapshots[0]["state"]
            if state["status"] == "over":
                raise ValueError("with these options the game is over as it starts")
        except BaseException:
            self._engine.close()
            raise

        self._game_numbers: list[int] = [snapshot["game"] for snapshot in snapshots]
        self._index_of_game = {game: index for index, game in enumerate(self._game_numbers)}
        # This stays set after a step that an exception, such as Ctrl-C, has cut short.
        self._is_mid_step = False
        return state

    def close(self) -> None:
        self._engine.close()

    @abstractmethod
    def _commands_for(self, actions: dict[int, int]) -> list[str]:
        """Return the encoded commands that carry out the action at each index."""

    def _commands_after_start(self) -> list[str]:
        """Return the encoded commands that follow each `new_game`."""
        return []

    def step(self, actions: dict[int, int], seeds: dict[int, int]) -> NDArray[np.float64]:
        """Act in the games in `actions`, and start those in `seeds` afresh. Return each game's reward."""
        if actions and (min(actions.values()) < 0 or max(actions.values()) >= self.action_space.n):
            raise ValueError(f"an action is not in {self.action_space}")
        if self._is_mid_step:
            if len(seeds) < self.count:
                raise ResetNeeded("the last step was cut short; call `reset`")
            self._engine.close()
            self._start_engine()

        self._is_mid_step = True
        lines = self._restart(seeds) + self._commands_for(actions)
        before = self.observer.counts[self._reward].copy()
        # Each reply is dropped before the next is read, which keeps the garbage collector idle.
        for reply in self._engine._connection.exchange(lines):
            self._take_reply(reply)
        rewards: NDArray[np.float64] = (self.observer.counts[self._reward] - before).astype(np.float64)
        self._is_mid_step = False
        return rewards

    def _take_reply(self, reply: Json) -> None:
        if reply["type"] == "delta":
            self.observer.update(self._index_of_game[reply["game"]], reply["patch"])
        elif reply["type"] == "snapshot":
            # `_restart` gave each `new_game` its index as its id.
            index = reply["id"]
            self._game_numbers[index] = reply["game"]
            self._index_of_game[reply["game"]] = index
            self.observer.update(index, reply["state"])
        else:
            raise_if_error(reply)

    def _restart(self, seeds: dict[int, int]) -> list[str]:
        """Forget the games at these indices. Return the encoded commands that replace them."""
        old_games = [self._game_numbers[index] for index in seeds]
        if old_games and self._new_game.get("record"):
            self._end_recordings(old_games)

        # The closes come first, because starting a game would close a finished one by itself.
        lines = []
        for game in old_games:
            lines.append(encode({"type": "close", "game": game}))
            del self._index_of_game[game]
        for index, seed in seeds.items():
            lines.append(encode({**self._new_game, "seed": seed, "id": index}))
            lines.extend(self._commands_after_start())
            self.observer.clear(index)
        return lines

    def _end_recordings(self, games: list[int]) -> None:
        """Forfeit these games, because the engine keeps the recording of an unfinished game for ever."""
        forfeits = [encode({"type": "forfeit", "game": game}) for game in games]
        # The replies are not checked, because a game that is over already answers with an error.
        list(self._engine._connection.exchange(forfeits))

    def observe(self) -> Arrays:
        return self.observer.observe()

    def info(self) -> Arrays:
        return {name: array.copy() for name, array in self.observer.counts.items()}

    def state(self, index: int) -> Json:
        """Fetch the whole state of one game."""
        state: Json = self._engine.request({"type": "snapshot", "game": self._game_numbers[index]})["state"]
        return state

    def render(self, index: int) -> str:
        """Return one game's board as text, with the falling piece in lower case."""
        state = self.state(index)
        rows = [list(state["board"].get(str(y), "." * COLUMNS)) for y in range(ROWS)]
        if "piece" in state:
            for x, y in state["piece"]["cells"]:
                if y < ROWS:
                    rows[y][x] = state["piece"]["type"].lower()
        return "\n".join("".join(row) for row in reversed(rows))
