"""What the `reset` of a single environment and of a vector environment have in common."""

from typing import Any

import numpy as np

from .._wire import Json

# The engine accepts any seed that a JSON number holds exactly.
_SEED_LIMIT = 2**53


def draw_game_seed(random: np.random.Generator) -> int:
    return int(random.integers(_SEED_LIMIT))


def only_option(options: Json | None, name: str) -> Any:
    """Return the option `name`, or None if it is not given. Any other option is refused."""
    if not options:
        return None
    for given in options:
        if given != name:
            raise ValueError(f"unknown option {given!r} of reset; expected {name!r}")
    return options[name]
