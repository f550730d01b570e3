#!/usr/bin/env python3
"""Measures the steps a second of the vector environments, in turn with Tetris-Gymnasium's JAX batch.

docs/performance.md has the figures.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import gymnasium
import numpy as np

import minoline.gym  # noqa: F401

RUNS = 7
SECONDS_IN_A_RUN = 1.0
USUAL_COUNT = 1024
COUNTS = [256, USUAL_COUNT, 4096, 16384]

Measure = Callable[[], float]
"""Makes one run, and returns its steps a second."""


def steps_a_second(step: Callable[[], float], count: int) -> float:
    """`step` returns the seconds that it took, which leaves out the choosing of its actions."""
    steps, seconds = 0, 0.0
    while seconds < SECONDS_IN_A_RUN:
        seconds += step()
        steps += count
    return steps / seconds


def of_minoline(name: str, count: int) -> Measure:
    """Plays at random, among the legal actions if there is a mask."""
    envs = gymnasium.make_vec(f"Minoline/{name}-v0", count)
    random = np.random.default_rng(1)
    observation, _ = envs.reset(seed=1)

    def step() -> float:
        nonlocal observation
        if "action_mask" in observation:
            legal = np.flatnonzero(observation["action_mask"]) % observation["action_mask"].shape[1]
            counts = np.count_nonzero(observation["action_mask"], axis=1)
            chosen = counts.cumsum() - counts + (random.random(count) * counts).astype(int)
            actions = legal[chosen.clip(max=len(legal) - 1)]
        else:
            actions = envs.action_space.sample()
        started = time.perf_counter()
        observation, *_ = envs.step(actions)
        return time.perf_counter() - started

    return partial(steps_a_second, step, count)


def of_jax(count: int) -> Measure:
    """Plays at random. It resets no game that ends, which spares it work."""
    jax = import_module("jax")
    functional = import_module("tetris_gymnasium.envs.tetris_fn")
    pieces = import_module("tetris_gymnasium.functional.tetrominoes").TETROMINOES
    config = import_module("tetris_gymnasium.functional.core").EnvConfig(width=10, height=20, padding=4, queue_size=7)

    keys = jax.random.split(jax.random.PRNGKey(1), count)
    _, states, _ = functional.batched_reset(pieces, keys, config=config, batch_size=count)
    compiled = jax.jit(partial(functional.batched_step, pieces, config=config))
    random = np.random.default_rng(1)

    def step() -> float:
        nonlocal states
        actions = jax.numpy.asarray(random.integers(7, size=count))
        started = time.perf_counter()
        states, *_ = jax.block_until_ready(compiled(states, actions))
        return time.perf_counter() - started

    # The first step compiles.
    step()
    return partial(steps_a_second, step, count)


def compare(measures: dict[str, Measure]) -> None:
    runs = [{name: measure() for name, measure in measures.items()} for _ in range(RUNS)]
    for name in measures:
        rates = [run[name] for run in runs]
        print(f"{name}: {statistics.median(rates):,.0f} a second ({min(rates):,.0f} to {max(rates):,.0f})", flush=True)


def main() -> None:
    for name in ("Keys", "Afterstates"):
        measures = {f"{name}, {count}": of_minoline(name, count) for count in COUNTS}
        if name == "Keys" and find_spec("tetris_gymnasium"):
            measures[f"Tetris-Gymnasium with JAX, {USUAL_COUNT}"] = of_jax(USUAL_COUNT)
        compare(measures)
    compare({f"{name}, {USUAL_COUNT}": of_minoline(name, USUAL_COUNT) for name in ("Placements", "Drops", "Versus")})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MINOLINE_HOME"] = home
        main()
