#!/usr/bin/env python3
"""Minoline from Python, beside `cat` and Tetris-Gymnasium. docs/performance.md has the command."""

import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gymnasium
import tetris_gymnasium.envs  # noqa: F401  (registers the peer)
from tetris_gymnasium.wrappers.grouped import GroupedActionsObservations

from minoline import Engine
from minoline.gym import KeysVectorEnv

RUNS = 21
SECONDS = 0.5
KEYS = ["left", "right", "rotate_cw", "rotate_ccw", "soft_drop", "left", "right", "hard_drop"]

Work = Iterator[int]
"""Does a little work at each turn, and says how many steps that was."""


def lockstep(*command: str) -> Work:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        writer, reader = process.stdin, process.stdout
        assert writer and reader

        def exchange(message: dict[str, str]) -> Any:
            writer.write(json.dumps(message).encode() + b"\n")
            writer.flush()
            return json.loads(reader.readline())

        if command != ("cat",):
            reader.readline()
        exchange({"type": "new_game"})
        while True:
            if "outcome" in exchange({"type": "input", "action": random.choice(KEYS)}).get("patch", ()):
                exchange({"type": "new_game"})
            yield 1


def list_and_place(hold: bool) -> Work:
    with Engine.spawn() as engine:
        while True:
            game = engine.new_game(overrides={"hold": hold})
            moves = game.placements()
            while moves:
                moves = game.place_and_list(random.randrange(len(moves)))
                yield 1


def list_and_place_together(count: int) -> Work:
    """Several games with one write, so that they share each round trip."""
    with Engine.spawn() as engine:
        while True:
            started = engine.request_many([{"type": "new_game", "overrides": {"hold": False}}] * count)
            replies = engine.request_many({"type": "placements", "game": reply["game"]} for reply in started)
            while live := [reply for reply in replies if reply["moves"]]:
                choices = [(reply["game"], random.randrange(len(reply["moves"]))) for reply in live]
                replies = engine.request_many(
                    {"type": "place", "game": game, "index": index, "placements": True} for game, index in choices
                )
                yield len(replies)
            engine.request_many({"type": "close", "game": reply["game"]} for reply in started)


def vector() -> Work:
    env = KeysVectorEnv(256, watchable=False)
    try:
        env.reset()
        while True:
            env.step(env.action_space.sample())
            yield env.num_envs
    finally:
        env.close()


def peer(grouped: bool) -> Work:
    env = gymnasium.make("tetris_gymnasium/Tetris")
    if grouped:
        env = GroupedActionsObservations(env)
    while True:
        _, info = env.reset()
        over = False
        while not over:
            mask = info["action_mask"].astype("int8") if grouped else None
            _, _, over, _, info = env.step(env.action_space.sample(mask))
            yield 1


def rate(work: Work) -> float:
    next(work)
    started, steps = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < SECONDS:
        steps += next(work)
    return steps / elapsed


def main() -> None:
    works: dict[str, Callable[[], Work]] = {
        "cat": partial(lockstep, "cat"),
        "lockstep input": partial(lockstep, "minoline", "engine"),
        "list and place": partial(list_and_place, hold=False),
        "list and place, with hold": partial(list_and_place, hold=True),
        "list and place, 16 games at a time": partial(list_and_place_together, 16),
        "vector of 256": vector,
        "Tetris-Gymnasium steps": partial(peer, grouped=False),
        "Tetris-Gymnasium placements": partial(peer, grouped=True),
    }
    runs = [{name: rate(work()) for name, work in works.items()} for _ in range(RUNS)]
    for name in works:
        print(f"{name}: {statistics.median(run[name] for run in runs):.0f} a second")
    for ours, theirs in [
        ("lockstep input", "cat"),
        ("lockstep input", "Tetris-Gymnasium steps"),
        ("list and place", "Tetris-Gymnasium placements"),
        ("list and place, with hold", "Tetris-Gymnasium placements"),
        ("list and place, 16 games at a time", "Tetris-Gymnasium placements"),
        ("vector of 256", "Tetris-Gymnasium steps"),
    ]:
        # Each run beside its own peer's, because the machine's speed drifts.
        print(f"{ours} / {theirs}: {statistics.median(run[ours] / run[theirs] for run in runs):.2f}")


if __name__ == "__main__":
    main()
