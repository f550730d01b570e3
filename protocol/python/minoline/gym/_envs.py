"""Gymnasium's interfaces over a batch."""

import operator
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._wire import Json
from ._batch import Batch, KeysBatch, PlacementsBatch
from ._observer import COLUMNS, ROWS, Arrays

B = TypeVar("B", bound=Batch)
_SEEDS = 2**53


def _first(arrays: Arrays) -> Json:
    return {name: array[0] for name, array in arrays.items()}


def _state(batch: Batch, index: int) -> Json:
    state: Json = batch.engine.request({"type": "snapshot", "game": batch.games[index]})["state"]
    return state


def _picture(state: Json) -> str:
    rows = [list(state["board"].get(str(y), "." * COLUMNS)) for y in range(40)]
    for x, y in state["piece"]["cells"] if "piece" in state else ():
        rows[y][x] = state["piece"]["type"].lower()
    return "\n".join("".join(row) for row in reversed(rows[:ROWS]))


def _option(options: Json | None, known: str) -> Any:
    """The one option that a `reset` has, or None."""
    for name in (options or {}).keys() - {known}:
        raise ValueError(f"unknown option {name!r} of reset; expected {known!r}")
    return (options or {}).get(known)


class _Env(gymnasium.Env[Json, np.int64 | int], Generic[B]):
    metadata = {"render_modes": ["ansi"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, batch: B, render_mode: str | None) -> None:
        self._batch, self.render_mode = batch, render_mode
        self.action_space, self.observation_space = batch.action_space, spaces.Dict(batch.spaces)

    @property
    def state(self) -> Json:
        """The engine's whole state of the game."""
        return _state(self._batch, 0)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Json, Json]:
        game_seed = _option(options, "game_seed")
        super().reset(seed=seed)
        self._batch.step({}, {0: int(self.np_random.integers(_SEEDS)) if game_seed is None else game_seed})
        return _first(self._batch.observe()), _first(self._batch.info())

    def step(self, action: np.int64 | int) -> tuple[Json, float, bool, bool, Json]:
        batch, seen = self._batch, self._batch.observer
        [reward] = batch.step({} if seen.terminated[0] or seen.truncated[0] else {0: operator.index(action)}, {})
        terminated, truncated = bool(seen.terminated[0]), bool(seen.truncated[0])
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
    metadata = {**_Env.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, batch: B, render_mode: str | None, max_episode_steps: int | None) -> None:
        self._batch, self.num_envs, self.render_mode = batch, batch.count, render_mode
        self.single_action_space, self.single_observation_space = batch.action_space, spaces.Dict(batch.spaces)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        # One for each game, so that each plays as a single environment with its seed would.
        self._randoms = [seeding.np_random()[0] for _ in range(self.num_envs)]
        self._steps, self._max_steps = np.zeros(self.num_envs, np.int64), max_episode_steps

    def _play(self, actions: dict[int, int], restarted: list[int]) -> NDArray[np.float64]:
        rewards = self._batch.step(actions, {index: int(self._randoms[index].integers(_SEEDS)) for index in restarted})
        self._steps[restarted] = 0
        return rewards

    def _info(self) -> Json:
        info = self._batch.info()
        return info | {f"_{name}": np.ones(self.num_envs, bool) for name in info}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Arrays, Json]:
        mask = _option(options, "reset_mask")
        if not isinstance(seed, Sequence):
            seed = [None if seed is None else seed + index for index in range(self.num_envs)]
        chosen = zip(range(self.num_envs), seed, [True] * self.num_envs if mask is None else mask, strict=True)
        seeds = {index: own for index, own, is_chosen in chosen if is_chosen}
        for index, own in seeds.items():
            if own is not None:
                self._randoms[index] = seeding.np_random(operator.index(own))[0]
        self._play({}, list(seeds))
        return self._batch.observe(), self._info()

    def step(self, actions: NDArray[np.int64]) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        seen, actions = self._batch.observer, np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"the actions are not {self.num_envs} whole numbers")
        running = dict(enumerate(actions.tolist()))
        finished = np.flatnonzero(seen.terminated | seen.truncated).tolist()
        for index in finished:
            del running[index]
        self._steps += 1
        rewards = self._play(running, finished)
        if self._max_steps is not None:
            seen.truncated |= self._steps >= self._max_steps
        return self._batch.observe(), rewards, seen.terminated.copy(), seen.truncated.copy(), self._info()

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        return tuple(_picture(_state(self._batch, index)) for index in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        self._batch.engine.close()


class KeysVectorEnv(_VectorEnv[KeysBatch]):
    """`num_envs` games of `KeysEnv` in one engine."""

    def __init__(
        self, num_envs: int, *, render_mode: str | None = None, max_episode_steps: int | None = None, **options: Any
    ) -> None:
        super().__init__(KeysBatch(num_envs, **options), render_mode, max_episode_steps)
        self.actions = self._batch.actions


class PlacementsVectorEnv(_VectorEnv[PlacementsBatch]):
    """`num_envs` games of `PlacementsEnv` in one engine."""

    def __init__(
        self, num_envs: int, *, render_mode: str | None = None, max_episode_steps: int | None = None, **options: Any
    ) -> None:
        super().__init__(PlacementsBatch(num_envs, **options), render_mode, max_episode_steps)
