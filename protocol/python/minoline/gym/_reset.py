"""What the `reset` of a single environment and of a vector environment have in common."""

import numpy as np

from .._wire import Json

# The engine accepts any seed that a JSON number holds exactly.
_SEED_LIMIT = 2**53


def draw_game_seed(random: np.random.Generator) -> int:
    # This gives what `integers` would, in a tenth of the time.
    return int(random.random() * _SEED_LIMIT)


def peek_game_seed(random: np.random.Generator) -> int:
    """Return the seed that the next draw will give, and leave the generator as it is."""
    state = random.bit_generator.state
    seed = draw_game_seed(random)
    random.bit_generator.state = state
    return seed


def checked_options(options: Json | None, *known: str) -> Json:
    """Return the options, unless one of them is not `known`."""
    for given in options or {}:
        if given not in known:
            raise ValueError(f"unknown option {given!r} of reset; expected {' or '.join(map(repr, known))}")
    return options or {}


def first_episode(options: Json, random: np.random.Generator) -> Json:
    """Return how the only game of a batch starts."""
    seed = options.get("game_seed")
    return {"index": 0, "seed": draw_game_seed(random) if seed is None else seed, "setup": options.get("setup")}
