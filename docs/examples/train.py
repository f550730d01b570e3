#!/usr/bin/env python3
"""Trains an agent from nothing by the cross-entropy method, saves its learning curve, and plays for `minoline watch`.

An agent is a weight for each feature, and plays the move whose afterstate has the highest sum.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from minoline.gym import FEATURES, AfterstatesEnv, AfterstatesVectorEnv

Floats = NDArray[np.floating[Any]]

CANDIDATES = 40
ELITE = 10
TRIAL_PIECES = 100
EXAM_GAMES = 16
# A good agent would never lose, so an exam ends after 2,000 lines or so.
EXAM_PIECES = 5000
OPTIONS: dict[str, Any] = {"overrides": {"hold": False, "drops_only": True}, "max_moves": 34}


def best_moves(observation: dict[str, Any], weights: Floats) -> Any:
    """`weights` is one agent for all games, or one for each."""
    values = (observation["afterstates"] @ weights[..., np.newaxis])[..., 0]
    return np.where(observation["action_mask"], values, -np.inf).argmax(axis=-1)


class Trials:
    """Tries agents on a low field, where even good ones soon lose, and so can be told apart."""

    def __init__(self, agents: int, threads: int | None = None) -> None:
        self.envs = AfterstatesVectorEnv(agents, height=6, threads=threads, watchable=False, **OPTIONS)

    def lines_a_game(self, agents: Floats, seed: int) -> Floats:
        observation, _ = self.envs.reset(seed=[seed] * len(agents))
        lines, games = np.zeros(len(agents)), np.ones(len(agents))
        for _ in range(TRIAL_PIECES):
            observation, cleared, terminated, _, _ = self.envs.step(best_moves(observation, agents))
            lines += cleared
            games += terminated
        return lines / games


def exam(envs: AfterstatesVectorEnv, agent: Floats) -> float:
    """Return the agent's lines in a game on the usual field."""
    observation, _ = envs.reset()
    lines, is_playing = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool)
    while is_playing.any():
        observation, cleared, terminated, truncated, _ = envs.step(best_moves(observation, agent))
        lines += cleared * is_playing
        is_playing &= ~(terminated | truncated)
    return float(lines.mean())


def train(lines_a_game: Callable[[Floats, int], Floats], generations: int, picture: str) -> Floats:
    random = np.random.default_rng(1)
    mean, spread = np.zeros(len(FEATURES)), np.ones(len(FEATURES))
    exams = AfterstatesVectorEnv(EXAM_GAMES, piece_limit=EXAM_PIECES, **OPTIONS)
    exams.reset(seed=1)

    started = time.monotonic()
    curve = [(0.0, exam(exams, mean))]
    for generation in range(1, generations + 1):
        agents = random.normal(mean, spread, (CANDIDATES, len(FEATURES))).astype(np.float32)
        elite = agents[np.argsort(lines_a_game(agents, generation))[-ELITE:]]
        # A little more spread than the elite has keeps the search from settling too soon.
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.1
        lines = exam(exams, mean)
        curve.append((time.monotonic() - started, lines))
        print(f"generation {generation}, {curve[-1][0]:.1f} s: {lines:.0f} lines a game", flush=True)
    exams.close()

    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.add_subplot(xlabel="Seconds", ylabel=f"Lines in a game of at most {EXAM_PIECES:,} pieces")
    axes.plot(*zip(*curve, strict=True), marker="o")
    figure.savefig(picture)
    print(
        f"The curve is in {picture}. The weights:",
        dict(zip(FEATURES, mean.astype(float).round(2).tolist(), strict=True)),
    )
    return mean


def perform(agent: Floats, seconds: float) -> None:
    print(f"Run `minoline watch` in another terminal. The agent plays for {seconds:.0f} seconds.", flush=True)
    with AfterstatesEnv(player="trained", **OPTIONS) as env:
        observation, _ = env.reset()
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            observation, _, terminated, _, _ = env.step(best_moves(observation, agent))
            if terminated:
                observation, _ = env.reset()
            time.sleep(0.1)


def flags(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--generations", type=int, default=8)
    parser.add_argument("--picture", default="learning-curve.png")
    parser.add_argument("--play-seconds", type=float, default=30)
    return parser


if __name__ == "__main__":
    given = flags(__doc__).parse_args()
    perform(train(Trials(CANDIDATES).lines_a_game, given.generations, given.picture), given.play_seconds)
