"""The two kinds of action: a key, and a placement of the whole piece.

Their commands are written as text, because encoding a dictionary for each game would slow every step.
"""

import operator
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from .._wire import Json, encode
from ._batch import Batch
from ._observer import COLUMNS, ROWS, Arrays

_ORIENTATIONS = {"north": 0, "east": 1, "south": 2, "west": 3}
# A placement is made with a hold or without one.
_PLACEMENTS = 2 * len(_ORIENTATIONS) * COLUMNS * ROWS


class KeysBatch(Batch):
    def __init__(self, count: int, *, step_ms: int = 100, **options: Any) -> None:
        if operator.index(step_ms) < 0:
            raise ValueError(f"step_ms is {step_ms}; expected 0 or more")
        super().__init__(count, **options)

        self.actions = ["nothing"]
        self._fields_of_action = [f'"type":"advance","ms":{step_ms}']
        for key in self.first_state["actions"]:
            if key != "undo":
                self.actions.append(key)
                self._fields_of_action.append(f'"type":"input","action":"{key}","advance_ms":{step_ms}')
        self.action_space = spaces.Discrete(len(self.actions))

    def _commands_for(self, actions: dict[int, int]) -> list[str]:
        lines = []
        for index, action in actions.items():
            lines.append(f'{{{self._fields_of_action[action]},"game":{self._game_numbers[index]}}}')
        return lines


class ListedMove(NamedTuple):
    position: int
    """Its position in the engine's list, by which `place` can name it."""
    move: Json


def _action_of(move: Json) -> int:
    """Return a move's number in the action space. Its digits are the hold, the orientation, x and y."""
    location = move["location"]
    action = move["hold"] * len(_ORIENTATIONS) + _ORIENTATIONS[location["orientation"]]
    action = action * COLUMNS + location["x"]
    action = action * ROWS + location["y"]
    return int(action)


class PlacementsBatch(Batch):
    def __init__(self, count: int, *, results: bool = False, **options: Any) -> None:
        overrides = options.get("overrides") or {}
        for cost in ("move_cost_ms", "soft_drop_cost_ms", "clear_cost_ms"):
            if overrides.get(cost):
                raise ValueError(f"this environment takes no `{cost}`: no time passes, so no next piece would come")

        super().__init__(count, **options)
        self._results_field = f'"results":{encode(results)}'
        self.action_space = spaces.Discrete(_PLACEMENTS)
        self.spaces["action_mask"] = spaces.MultiBinary(_PLACEMENTS)

        # Each game has a dictionary of its legal actions, and a row of the masks that says the same.
        self.legal: list[dict[int, ListedMove]] = [{} for _ in range(count)]
        self.masks = np.zeros((count, _PLACEMENTS), np.int8)

    def _commands_after_start(self) -> list[str]:
        return [f'{{"type":"placements",{self._results_field}}}']

    def _commands_for(self, actions: dict[int, int]) -> list[str]:
        lines = []
        for index, action in actions.items():
            listed = self.legal[index].get(action)
            if listed is not None:
                place = f'"type":"place","game":{self._game_numbers[index]},"index":{listed.position}'
                lines.append(f'{{{place},"placements":true,{self._results_field}}}')
        return lines

    def _take_reply(self, reply: Json) -> None:
        super()._take_reply(reply)
        if "moves" in reply:
            self._set_moves(self._index_of_game[reply["game"]], reply["moves"])

    def _set_moves(self, index: int, moves: list[Json]) -> None:
        legal = {}
        for position, move in enumerate(moves):
            if move["location"]["y"] < ROWS:
                # Where one location has several spins the best is listed last, so it replaces the others.
                legal[_action_of(move)] = ListedMove(position, move)

        self.legal[index] = legal
        self.masks[index] = 0
        self.masks[index, list(legal)] = 1

    def observe(self) -> Arrays:
        return {**super().observe(), "action_mask": self.masks.copy()}

    def info(self) -> Arrays:
        return {**super().info(), "action_mask": self.masks.copy()}
