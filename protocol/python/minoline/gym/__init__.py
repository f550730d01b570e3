"""Gymnasium environments. They need the `gym` extra.

Importing this module registers `Minoline/Keys-v0` and `Minoline/Placements-v0`.
"""

import gymnasium

from ._envs import KeysEnv, KeysVectorEnv, PlacementsEnv, PlacementsVectorEnv

__all__ = ["KeysEnv", "KeysVectorEnv", "PlacementsEnv", "PlacementsVectorEnv"]

for _name in ("Keys", "Placements"):
    gymnasium.register(
        f"Minoline/{_name}-v0",
        entry_point=f"{__name__}:{_name}Env",
        vector_entry_point=f"{__name__}:{_name}VectorEnv",
    )
