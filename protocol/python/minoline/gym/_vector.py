"""Gymnasium's interface for many games, over a batch."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._wire import Json
from ._arrays import Arrays
from ._batch import Batch, Step
from ._options import Plan, plan_games, plan_matches
from ._render import METADATA, checked_mode, render
from ._reset import checked_options, draw_game_seed
from ._single import DEFAULT_BOT_LEVEL, row_of


def _new_generator(seed: int | None) -> np.random.Generator:
    generator, _ = seeding.np_random(seed)
    return generator


class _VectorEnv(VectorEnv[Arrays, NDArray[np.int64], NDArray[Any]], ABC):
    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        *,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        autoreset = self.autoreset_mode.name.lower()
        # To Gymnasium, -1 means no limit.
        step_limit = None if max_episode_steps == -1 else max_episode_steps
        self._batch = Batch(self._plan(options), num_envs, autoreset=autoreset, step_limit=step_limit)

        self.num_envs = num_envs
        self.single_action_space = spaces.Discrete(self._batch.action_count)
        self.single_observation_space = self._batch.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

        # Each game has its own generator, so that it plays as a single environment with its seed would.
        self._generators = [_new_generator(None) for _ in range(num_envs)]
        # The engine restarts a game by itself, so it is told each seed an episode ahead.
        self._next_seeds = [draw_game_seed(generator) for generator in self._generators]
        self._untold: set[int] = set()
        self._has_ended = np.zeros(num_envs, bool)
        self._masks = np.zeros((num_envs, 0), np.int8)

    @abstractmethod
    def _plan(self, options: Json) -> Plan: ...

    @property
    def states(self) -> tuple[Json, ...]:
        """The engine's whole state of each game."""
        return tuple(of_seats[0] for of_seats in self._batch.states(range(self.num_envs)))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Arrays, Json]:
        options = checked_options(options, "reset_mask", "setup")
        mask = np.ones(self.num_envs, bool) if options.get("reset_mask") is None else options["reset_mask"]
        # All is looked at first, and kept only at the end, so that a reset which is refused changes nothing.
        mask = np.array(self._one_for_each("reset_mask", mask), bool)
        seeds = self._one_for_each("seed", self._seed_of_each_game(seed))
        setup = options.get("setup")
        setups = self._one_for_each("setup", setup if isinstance(setup, Sequence) else [setup] * self.num_envs)

        generators, next_seeds = list(self._generators), list(self._next_seeds)
        episodes = []
        for index in np.flatnonzero(mask).tolist():
            if seeds[index] is not None:
                generators[index] = _new_generator(operator.index(seeds[index]))
                next_seeds[index] = draw_game_seed(generators[index])
            episodes.append({"index": index, "seed": next_seeds[index], "setup": setups[index]})

        step = self._batch.reset(episodes)
        self._generators, self._next_seeds = generators, next_seeds
        if seeds[0] is not None:
            super().reset(seed=operator.index(seeds[0]))
        self._has_ended &= ~mask
        self._follow(step)
        return step.observation, _with_masks(_rows_of(step.info, mask), mask)

    def _seed_of_each_game(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if isinstance(seed, Sequence):
            return seed
        if seed is None:
            return [None] * self.num_envs
        return [seed + index for index in range(self.num_envs)]

    def _one_for_each(self, name: str, values: Any) -> list[Any]:
        if len(values) != self.num_envs:
            raise ValueError(f"{name} has {len(values)} entries; expected {self.num_envs}")
        return list(values)

    def step(self, actions: NDArray[np.int64]) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        self._batch.check_is_ready()
        if self.autoreset_mode == AutoresetMode.DISABLED and self._has_ended.any():
            raise ResetNeeded('a game has ended; call `reset` with it in the option "reset_mask"')

        episodes = [{"index": index, "seed": self._next_seeds[index]} for index in self._untold]
        step = self._batch.step(self._checked(actions), episodes)
        self._untold = set()
        self._has_ended = (step.terminated | step.truncated) & ~step.restarted
        self._follow(step)

        info = _with_masks(step.info, np.ones(self.num_envs, bool))
        if step.final:
            info.update(_final_info(*step.final, step.restarted & (step.terminated | step.truncated)))
        return step.observation, step.reward, step.terminated, step.truncated, info

    def _checked(self, actions: NDArray[np.int64]) -> NDArray[np.intp]:
        actions = np.asarray(actions)
        are_whole_numbers = actions.dtype.kind in "iu"
        if actions.shape != (self.num_envs,) or not are_whole_numbers:
            raise ValueError(f"the actions are not {self.num_envs} whole numbers")

        # A game that ended on the last step starts afresh, and its action may be anything.
        actions = actions.astype(np.intp)
        actions[self._has_ended] = 0
        # Seen as unsigned, a negative number is too large as well.
        if actions.view(np.uintp).max() >= self._batch.action_count:
            raise ValueError(f"an action is not in {self.single_action_space}")
        return actions

    def _follow(self, step: Step) -> None:
        for index in step.restarted.nonzero()[0].tolist():
            self._next_seeds[index] = draw_game_seed(self._generators[index])
            self._untold.add(index)
        self._masks = step.info.get("action_mask", self._masks)
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        """Return a frame of each game. A terminal shows the first game alone."""
        if self.render_mode is None:
            return None
        shown = range(1 if self.render_mode == "human" else self.num_envs)
        frames = tuple(render(self.render_mode, states) for states in self._batch.states(shown))
        return None if self.render_mode == "human" else frames

    def close_extras(self, **_: Any) -> None:
        # The options may have been refused before there was a batch.
        if hasattr(self, "_batch"):
            self._batch.close()

    def __setstate__(self, state: Json) -> None:
        vars(self).update(state)
        # The copy's engine knows the present episodes, and none of the next.
        self._untold = set(range(self.num_envs))


def _rows_of(info: Json, mask: NDArray[np.bool_]) -> Json:
    return {name: _rows_of(rows, mask) if isinstance(rows, dict) else rows[mask] for name, rows in info.items()}


def _with_masks(info: Json, mask: NDArray[np.bool_]) -> Json:
    """Lay out the info of the games in `mask` as Gymnasium does: over all games, and each entry with its mask."""
    whole: Json = {}
    for name, rows in info.items():
        if isinstance(rows, dict):
            whole[name] = _with_masks(rows, mask)
        elif len(rows) == len(mask):
            whole[name] = rows
        else:
            whole[name] = np.zeros((len(mask), *rows.shape[1:]), rows.dtype)
            whole[name][mask] = rows
        whole[f"_{name}"] = mask.copy()
    return whole


def _final_info(observations: Arrays, info: Json, has_ended: NDArray[np.bool_]) -> Json:
    final_observations = np.full(len(has_ended), None, object)
    for row, index in enumerate(np.flatnonzero(has_ended)):
        final_observations[index] = row_of(observations, row)
    return {"final_obs": final_observations, "_final_obs": has_ended, **_with_masks({"final_info": info}, has_ended)}


class _PlacingVectorEnv(_VectorEnv):
    @property
    def moves(self) -> tuple[dict[int, Json], ...]:
        """For each game the legal actions, each with the engine's move."""
        return tuple(self._batch.moves(range(self.num_envs)))

    def action_masks(self) -> NDArray[np.bool_]:
        """Return, for each game and action, whether it is legal."""
        return self._masks.astype(bool)


class KeysVectorEnv(_VectorEnv):
    """`num_envs` games of `KeysEnv` in one engine."""

    def _plan(self, options: Json) -> Plan:
        return plan_games("keys", **options)

    @cached_property
    def actions(self) -> list[str]:
        """The names of the actions, by their numbers."""
        return ["nothing", *self._batch.keys]


class PlacementsVectorEnv(_PlacingVectorEnv):
    """`num_envs` games of `PlacementsEnv` in one engine."""

    def _plan(self, options: Json) -> Plan:
        return plan_games("placements", **options)


class DropsVectorEnv(_PlacingVectorEnv):
    """`num_envs` games of `DropsEnv` in one engine."""

    def _plan(self, options: Json) -> Plan:
        return plan_games("drops", **options)


class AfterstatesVectorEnv(_PlacingVectorEnv):
    """`num_envs` games of `AfterstatesEnv` in one engine."""

    def _plan(self, options: Json) -> Plan:
        return plan_games("afterstates", **options)


class VersusVectorEnv(_PlacingVectorEnv):
    """`num_envs` matches of `VersusEnv` in one engine."""

    def _plan(self, options: Json) -> Plan:
        return plan_matches(bot_level=operator.index(options.pop("bot_level", DEFAULT_BOT_LEVEL)), **options)
