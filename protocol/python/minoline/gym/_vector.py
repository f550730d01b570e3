"""Gymnasium's interface for many games, over a batch."""

import operator
from collections.abc import Sequence
from typing import Any, Generic

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._wire import Json
from ._actions import KeysBatch, PlacementsBatch
from ._observer import Arrays
from ._reset import draw_game_seed, only_option
from ._single import BatchT, _Env


def _new_generator(seed: int | None) -> np.random.Generator:
    generator, _ = seeding.np_random(seed)
    return generator


class _VectorEnv(VectorEnv[Arrays, NDArray[np.int64], NDArray[Any]], Generic[BatchT]):
    metadata = {**_Env.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, batch: BatchT, render_mode: str | None, max_episode_steps: int | None) -> None:
        self._batch = batch
        self.num_envs = batch.count
        self.render_mode = render_mode

        self.single_action_space = batch.action_space
        self.single_observation_space = spaces.Dict(batch.spaces)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

        # Each game has its own generator, so that it plays as a single environment with its seed would.
        self._generators = [_new_generator(None) for _ in range(self.num_envs)]
        self._episode_steps = np.zeros(self.num_envs, np.int64)
        self._max_episode_steps = max_episode_steps

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Arrays, Json]:
        mask = only_option(options, "reset_mask")
        if mask is None:
            mask = [True] * self.num_envs

        # The seeds are collected first, so that a list of the wrong length changes nothing.
        seeds = {}
        for index, own_seed, is_reset in zip(range(self.num_envs), self._seed_of_each_game(seed), mask, strict=True):
            if is_reset:
                seeds[index] = own_seed
        for index, own_seed in seeds.items():
            if own_seed is not None:
                self._generators[index] = _new_generator(operator.index(own_seed))

        self._step_batch(actions={}, restarted=list(seeds))
        return self._batch.observe(), self._info()

    def _seed_of_each_game(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if isinstance(seed, Sequence):
            return seed
        if seed is None:
            return [None] * self.num_envs
        return [seed + index for index in range(self.num_envs)]

    def step(self, actions: NDArray[np.int64]) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        actions = np.asarray(actions)
        are_whole_numbers = actions.dtype.kind in "iu"
        if actions.shape != (self.num_envs,) or not are_whole_numbers:
            raise ValueError(f"the actions are not {self.num_envs} whole numbers")

        # A game that ended on the last step starts afresh, and its action is ignored.
        observer = self._batch.observer
        finished = np.flatnonzero(observer.terminated | observer.truncated).tolist()
        action_at_index = dict(enumerate(actions.tolist()))
        for index in finished:
            del action_at_index[index]

        self._episode_steps += 1
        rewards = self._step_batch(action_at_index, restarted=finished)
        if self._max_episode_steps is not None:
            observer.truncated |= self._episode_steps >= self._max_episode_steps
        return self._batch.observe(), rewards, observer.terminated.copy(), observer.truncated.copy(), self._info()

    def _step_batch(self, actions: dict[int, int], restarted: list[int]) -> NDArray[np.float64]:
        seeds = {index: draw_game_seed(self._generators[index]) for index in restarted}
        rewards = self._batch.step(actions, seeds)
        self._episode_steps[restarted] = 0
        return rewards

    def _info(self) -> Json:
        info = self._batch.info()
        # Gymnasium expects a mask `_name` beside each entry, which says for which games it is set.
        for name in list(info):
            info[f"_{name}"] = np.ones(self.num_envs, bool)
        return info

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        return tuple(self._batch.render(index) for index in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        self._batch.close()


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
