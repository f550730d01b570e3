#!/usr/bin/env python3
"""Measures how many steps a second a Python script gets from Minoline. docs/performance.md has the figures.

It runs the `minoline` on the PATH, unless MINOLINE_BINARY names another.
"""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any

from minoline import Engine, Json

ENGINE = [os.environ.get("MINOLINE_BINARY", "minoline"), "engine"]
RUNS = 21
SECONDS_IN_A_RUN = 0.5
KEYS = ["left", "right", "rotate_cw", "rotate_ccw", "soft_drop", "left", "right", "hard_drop"]

Work = Generator[int, None, None]
"""A generator that does a little work at each turn, and yields how many steps that was."""


def lockstep(command: list[str], *, says_hello: bool) -> Work:
    """Sends one input at a time and waits for its reply. With `cat`, this shows what the pipe and Python cost."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        writer = process.stdin
        reader = process.stdout

        def exchange(message: Json) -> Any:
            writer.write(json.dumps(message).encode() + b"\n")
            writer.flush()
            return json.loads(reader.readline())

        if says_hello:
            reader.readline()
        exchange({"type": "new_game"})
        while True:
            reply = exchange({"type": "input", "action": random.choice(KEYS)})
            if "outcome" in reply.get("patch", ()):
                exchange({"type": "new_game"})
            yield 1


def list_and_place(*, hold: bool) -> Work:
    with Engine.spawn(ENGINE) as engine:
        while True:
            game = engine.new_game(overrides={"hold": hold})
            moves = game.placements()
            while moves:
                moves = game.place_and_list(random.randrange(len(moves)))
                yield 1


def place_at_random(listing: Json) -> Json:
    """Returns the command that plays one of the listed moves and lists the next ones."""
    index = random.randrange(len(listing["moves"]))
    return {"type": "place", "game": listing["game"], "index": index, "placements": True}


def list_and_place_together(count: int) -> Work:
    """Plays several games with one write, so that they share each round trip."""
    with Engine.spawn(ENGINE) as engine:
        while True:
            snapshots = engine.request_many([{"type": "new_game", "overrides": {"hold": False}}] * count)
            games = [snapshot["game"] for snapshot in snapshots]
            listings = engine.request_many({"type": "placements", "game": game} for game in games)
            while listings:
                replies = engine.request_many(place_at_random(listing) for listing in listings)
                yield len(replies)
                listings = [reply for reply in replies if reply["moves"]]
            engine.request_many({"type": "close", "game": game} for game in games)


def steps_a_second(work: Work) -> float:
    with closing(work):
        # The first turn starts the program, which is not what is measured.
        next(work)
        started = time.perf_counter()
        steps = 0
        elapsed = 0.0
        while elapsed < SECONDS_IN_A_RUN:
            steps += next(work)
            elapsed = time.perf_counter() - started
    return steps / elapsed


def main() -> None:
    benchmarks: dict[str, Callable[[], Work]] = {
        "cat": partial(lockstep, ["cat"], says_hello=False),
        "lockstep input": partial(lockstep, ENGINE, says_hello=True),
        "list and place": partial(list_and_place, hold=False),
        "list and place, with hold": partial(list_and_place, hold=True),
        "list and place, 16 games at a time": partial(list_and_place_together, 16),
    }
    runs = []
    for _ in range(RUNS):
        runs.append({name: steps_a_second(start()) for name, start in benchmarks.items()})

    for name in benchmarks:
        print(f"{name}: {statistics.median(run[name] for run in runs):.0f} a second")
    # The machine's speed drifts, so each run is compared with the one next to it.
    ratio = statistics.median(run["lockstep input"] / run["cat"] for run in runs)
    print(f"lockstep input / cat: {ratio:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MINOLINE_HOME"] = home
        main()
