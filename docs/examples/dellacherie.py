#!/usr/bin/env python3
"""Plays Dellacherie's weights on a field of 10 by 10, by the rules of Thiery and Scherrer's simulator."""

import argparse

import numpy as np

from minoline.gym import AfterstatesVectorEnv

# These are for the landing height, eroded cells, row and column transitions, holes and wells.
WEIGHTS = np.array([-1, 1, -1, -1, -4, -1, 0, 0], np.float32)
RULES = {"drops_only": True, "ceiling": True, "hold": False, "previews": 0, "randomizer": "uniform"}
# No piece has more drops than this.
MOST_DROPS = 34


def play(games: int, side_by_side: int) -> list[int]:
    """Return the lines of each game."""
    envs = AfterstatesVectorEnv(side_by_side, height=10, overrides=RULES, max_moves=MOST_DROPS)
    observation, _ = envs.reset(seed=1)

    # Each place plays as many games as any other. Taking those that end first would favour the short ones.
    games_left = np.full(side_by_side, games // side_by_side)
    lines = []
    while games_left.max() > 0:
        values = np.where(observation["action_mask"], observation["afterstates"] @ WEIGHTS, -np.inf)
        observation, _, terminated, _, info = envs.step(values.argmax(axis=1))
        lines += info["lines"][terminated & (games_left > 0)].tolist()
        games_left -= terminated
    envs.close()
    return lines


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=256, help="how many to play, in steps of 32")
    lines = play(max(parser.parse_args().games, 32), side_by_side=32)
    margin = 1.96 * np.std(lines, ddof=1) / np.sqrt(len(lines))
    print(f"{np.mean(lines):.0f} ± {margin:.0f} lines a game, over {len(lines)} games")
