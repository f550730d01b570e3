"""Gymnasium environments. They need the `gym` extra.

Importing this module registers `Minoline/Keys-v0` and `Minoline/Placements-v0`.
"""

import gymnasium

from ._single import KeysEnv, PlacementsEnv
from ._vector import KeysVectorEnv, PlacementsVectorEnv

__all__ = ["KeysEnv", "KeysVectorEnv", "PlacementsEnv", "PlacementsVectorEnv"]

gymnasium.register(
    "Minoline/Keys-v0",
    entry_point=f"{__name__}:KeysEnv",
    vector_entry_point=f"{__name__}:KeysVectorEnv",
)
gymnasium.register(
    "Minoline/Placements-v0",
    entry_point=f"{__name__}:PlacementsEnv",
    vector_entry_point=f"{__name__}:PlacementsVectorEnv",
)
