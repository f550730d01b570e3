"""Gymnasium's interface for one game, over a batch of one."""

import operator
from typing import Any, Generic, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._wire import Json
from ._actions import KeysBatch, PlacementsBatch
from ._batch import Batch
from ._observer import Arrays
from ._reset import draw_game_seed, only_option

BatchT = TypeVar("BatchT", bound=Batch)


def _of_first_game(arrays: Arrays) -> Json:
    return {name: array[0] for name, array in arrays.items()}


class _Env(gymnasium.Env[Json, np.int64 | int], Generic[BatchT]):
    metadata = {"render_modes": ["ansi"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, batch: BatchT, render_mode: str | None) -> None:
        self._batch = batch
        self.render_mode = render_mode
        self.action_space = batch.action_space
        self.observation_space = spaces.Dict(batch.spaces)

    @property
    def state(self) -> Json:
        """The engine's whole state of the game."""
        return self._batch.state(0)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Json, Json]:
        game_seed = only_option(options, "game_seed")
        super().reset(seed=seed)
        if game_seed is None:
            game_seed = draw_game_seed(self.np_random)

        self._batch.step(actions={}, seeds={0: game_seed})
        return _of_first_game(self._batch.observe()), _of_first_game(self._batch.info())

    def step(self, action: np.int64 | int) -> tuple[Json, float, bool, bool, Json]:
        observer = self._batch.observer
        is_over = observer.terminated[0] or observer.truncated[0]
        actions = {} if is_over else {0: operator.index(action)}
        rewards = self._batch.step(actions, seeds={})

        observation = _of_first_game(self._batch.observe())
        info = _of_first_game(self._batch.info())
        return observation, float(rewards[0]), bool(observer.terminated[0]), bool(observer.truncated[0]), info

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        return self._batch.render(0)

    def close(self) -> None:
        self._batch.close()


class KeysEnv(_Env[KeysBatch]):
    """One key a step, after which `step_ms` pass. `actions` names the actions by their numbers."""

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(KeysBatch(1, **options), render_mode)
        self.actions = self._batch.actions


class PlacementsEnv(_Env[PlacementsBatch]):
    """One piece a step. An action that the mask rules out changes nothing."""

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(PlacementsBatch(1, **options), render_mode)

    @property
    def moves(self) -> dict[int, Json]:
        """The legal actions, each with the engine's move."""
        return {action: listed.move for action, listed in self._batch.legal[0].items()}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return, for each action, whether it is legal."""
        mask: NDArray[np.bool_] = self._batch.masks[0].astype(bool)
        return mask
