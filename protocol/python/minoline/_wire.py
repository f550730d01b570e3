"""The protocol's JSON: encoding commands, applying patches, and errors."""

import json
from typing import Any

Json = dict[str, Any]
"""A command, a message, or an object in one."""


def _from_numpy(value: Any) -> Any:
    """Convert NumPy's numbers and arrays, which `json` does not know, to Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a command cannot hold {value!r}, which is not JSON")
    return value.tolist()


encode = json.JSONEncoder(separators=(",", ":"), default=_from_numpy).encode


class EngineError(Exception):
    """The engine refused a command. Or it has gone or is too old, and `code` is "disconnected" or "old_engine"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


def raise_if_error(message: Json) -> None:
    if message["type"] == "error":
        raise EngineError(message["code"], message["message"])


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
