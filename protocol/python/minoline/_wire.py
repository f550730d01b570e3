"""What every message has in common."""

import json
from typing import Any

Json = dict[str, Any]
"""A command, a message, or an object in one."""


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a command cannot hold {value!r}, which is not JSON")
    return value.tolist()


encode = json.JSONEncoder(separators=(",", ":"), default=_plain).encode


class EngineError(Exception):
    """The engine refused a command, or has gone, in which case `code` is "disconnected"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


def merge_patch(state: Json, patch: Json) -> None:
    """Apply a delta's patch to `state` in place, as a JSON Merge Patch (RFC 7396)."""
    for name, change in patch.items():
        if change is None:
            state.pop(name, None)
        elif type(change) is dict:
            if type(state.get(name)) is not dict:
                state[name] = {}
            merge_patch(state[name], change)
        else:
            state[name] = change
