#!/usr/bin/env python3
"""Clears 1,000 lines with no rule of its own: the engine says what each move would lead to.

Run `minoline watch` in another terminal to see it play.
"""

from itertools import pairwise

from minoline import Engine, Json


def cost(move: Json) -> float:
    """Returns how bad a move is. A low, flat stack is good, and a hole is very bad."""
    result = move["result"]
    heights = result["heights"]
    bumpiness = sum(abs(left - right) for left, right in pairwise(heights))

    total: float = 8 * result["holes"] + 2 * move["location"]["y"] + bumpiness + sum(heights) / 2
    if result["tops_out"]:
        total += 1_000_000
    return total


def main() -> None:
    with Engine.spawn(watchable=True) as engine:
        # From level 19 on, gravity drops a piece at once, which would leave it fewer places to go.
        game = engine.new_game(seed=1, player="bot.py", overrides={"gravity": False})
        moves = game.placements(results=True)
        while moves and game.state["lines"] < 1000:
            best = min(moves, key=cost)
            moves = game.place_and_list(best, results=True)
        print(f"{game.state['lines']} lines with {game.state['pieces']} pieces")


if __name__ == "__main__":
    main()
