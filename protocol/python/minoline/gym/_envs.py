"""Gymnasium's interfaces over a batch."""

from typing import Any, Generic, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._wire import Json
from ._batch import COLUMNS, ROWS, Arrays, Batch, KeysBatch, PlacementsBatch

B = TypeVar("B", bound=Batch)
_SEEDS = 2**53


def _first(arrays: Arrays) -> Json:
    return {name: array[0] for name, array in arrays.items()}


def _picture(state: Json) -> str:
    rows = [list(state["board"].get(str(y), "." * COLUMNS)) for y in range(40)]
    for x, y in state["piece"]["cells"] if "piece" in state else ():
        rows[y][x] = state["piece"]["type"].lower()
    return "\n".join("".join(row) for row in reversed(rows[:ROWS]))


class _Env(gymnasium.Env[Json, np.int64 | int], Generic[B]):
    metadata = {"render_modes": ["ansi"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, batch: B, render_mode: str | None) -> None:
        self._batch, self.render_mode = batch, render_mode
        self.action_space, self.observation_space = batch.action_space, spaces.Dict(batch.spaces)

    @property
    def state(self) -> Json:
        """The engine's whole state of the game."""
        state: Json = self._batch.engine.request({"type": "snapshot", "game": self._batch.games[0]})["state"]
        return state

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Json, Json]:
        super().reset(seed=seed)
        self._batch.step({}, {0: int(self.np_random.integers(_SEEDS))})
        return _first(self._batch.observe()), _first(self._batch.info())

    def step(self, action: np.int64 | int) -> tuple[Json, float, bool, bool, Json]:
        batch = self._batch
        [reward] = batch.step({} if batch.terminated[0] or batch.truncated[0] else {0: int(action)}, {})
        terminated, truncated = bool(batch.terminated[0]), bool(batch.truncated[0])
        return _first(batch.observe()), float(reward), terminated, truncated, _first(batch.info())

    def render(self) -> Any:
        return _picture(self.state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._batch.engine.close()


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
        return {action: move for action, (_, move) in self._batch.legal[0].items()}

    def action_masks(self) -> NDArray[np.bool_]:
        mask: NDArray[np.bool_] = self._batch.masks[0].astype(bool)
        return mask


class _VectorEnv(VectorEnv[Arrays, NDArray[np.int64], NDArray[Any]], Generic[B]):
    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, batch: B) -> None:
        self._batch, self.num_envs = batch, len(batch.games)
        self.single_action_space, self.single_observation_space = batch.action_space, spaces.Dict(batch.spaces)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def _seeds(self, indices: list[int]) -> dict[int, int]:
        return dict(zip(indices, self.np_random.integers(_SEEDS, size=len(indices)).tolist(), strict=True))

    def _info(self) -> Json:
        info = self._batch.info()
        return info | {f"_{name}": np.ones(self.num_envs, bool) for name in info}

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Arrays, Json]:
        super().reset(seed=seed)
        self._batch.step({}, self._seeds(list(range(self.num_envs))))
        return self._batch.observe(), self._info()

    def step(self, actions: NDArray[np.int64]) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        batch = self._batch
        running = dict(zip(range(self.num_envs), np.asarray(actions).tolist(), strict=True))
        finished = np.flatnonzero(batch.terminated | batch.truncated).tolist()
        for index in finished:
            del running[index]
        rewards = batch.step(running, self._seeds(finished))
        return batch.observe(), rewards, batch.terminated.copy(), batch.truncated.copy(), self._info()

    def close_extras(self, **_: Any) -> None:
        self._batch.engine.close()


class KeysVectorEnv(_VectorEnv[KeysBatch]):
    """`num_envs` games of `KeysEnv` in one engine."""

    def __init__(self, num_envs: int, **options: Any) -> None:
        super().__init__(KeysBatch(num_envs, **options))
        self.actions = self._batch.actions


class PlacementsVectorEnv(_VectorEnv[PlacementsBatch]):
    """`num_envs` games of `PlacementsEnv` in one engine."""

    def __init__(self, num_envs: int, **options: Any) -> None:
        super().__init__(PlacementsBatch(num_envs, **options))
