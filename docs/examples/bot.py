#!/usr/bin/env python3
"""Clears 1,000 lines with no rule of its own: the engine says what each move would lead to.

Run `minoline watch` in another terminal to see it play.
"""

from itertools import pairwise

from minoline import Engine, Json


def cost(move: Json) -> float:
    """Low and flat is good, and a hole is very bad."""
    result = move["result"]
    heights = result["heights"]
    bumps = sum(abs(left - right) for left, right in pairwise(heights))
    return float(1e6 * result["tops_out"] + 8 * result["holes"] + bumps + 2 * move["location"]["y"] + sum(heights) / 2)


def main() -> None:
    with Engine.spawn(watchable=True) as engine:
        # Without gravity, the piece does not fall at once from level 19 on.
        game = engine.new_game(seed=1, player="bot.py", overrides={"gravity": False})
        moves = game.placements(results=True)
        while moves and game.state["lines"] < 1000:
            moves = game.place_and_list(min(moves, key=cost), results=True)
        print(f"{game.state['lines']} lines with {game.state['pieces']} pieces")


if __name__ == "__main__":
    main()
