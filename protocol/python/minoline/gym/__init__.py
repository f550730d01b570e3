"""Gymnasium environments.

Importing this module registers `Minoline/Keys-v0`, `Minoline/Placements-v0`, `Minoline/Drops-v0`,
`Minoline/Afterstates-v0` and `Minoline/Versus-v0`.
"""

import gymnasium

from ._controls import FEATURES
from ._single import AfterstatesEnv, DropsEnv, KeysEnv, PlacementsEnv, VersusEnv
from ._vector import AfterstatesVectorEnv, DropsVectorEnv, KeysVectorEnv, PlacementsVectorEnv, VersusVectorEnv

__all__ = [
    "FEATURES",
    "AfterstatesEnv",
    "AfterstatesVectorEnv",
    "DropsEnv",
    "DropsVectorEnv",
    "KeysEnv",
    "KeysVectorEnv",
    "PlacementsEnv",
    "PlacementsVectorEnv",
    "VersusEnv",
    "VersusVectorEnv",
]

for _name in ("Keys", "Placements", "Drops", "Afterstates", "Versus"):
    gymnasium.register(
        f"Minoline/{_name}-v0",
        entry_point=f"{__name__}:{_name}Env",
        vector_entry_point=f"{__name__}:{_name}VectorEnv",
    )
