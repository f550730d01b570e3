"""A client for the Minoline engine.

>>> with Engine.spawn() as engine:
...     game = engine.new_game(seed=7)
...     events = game.input("left", "hard_drop")
...     game.state["pieces"]
1
"""

from ._engine import Engine, Game
from ._wire import EngineError, Json, merge_patch

__all__ = ["Engine", "EngineError", "Game", "Json", "merge_patch"]
