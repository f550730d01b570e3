"""Tests that the environments which a release has pickled load, and go on as they did.

Beside each pickle in tests/fixtures is what that release showed as it played on: a line for each step, or for a reset
where the line has no `actions`. Neither file is ever regenerated.
"""

import json
import pickle
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from minoline.gym import KeysEnv, _batch

FIXTURES = Path(__file__).parents[3] / "tests/fixtures/v2/python"
NAMES = ["keys", "placements", "versus", "vector-keys", "vector-drops", "vector-afterstates", "pettingzoo"]


def as_json(shown: Any) -> Any:
    return json.loads(json.dumps(shown, default=lambda array: array.tolist()))


def assert_includes(shown: Any, recorded: Any) -> None:
    """All that was recorded must be there, but a later release may add to an observation or an info."""
    if isinstance(recorded, dict):
        for name, value in recorded.items():
            assert_includes(shown[name], value)
    elif isinstance(recorded, list):
        for shown_item, item in zip(shown, recorded, strict=True):
            assert_includes(shown_item, item)
    else:
        assert shown == recorded


@pytest.mark.parametrize("name", NAMES)
def test_a_released_pickle_goes_on_as_it_did(name: str) -> None:
    calls = [json.loads(line) for line in (FIXTURES / f"{name}.jsonl").read_text().splitlines()]
    assert len(calls) >= 16
    with closing(pickle.loads((FIXTURES / f"{name}.pickle").read_bytes())) as env:
        for call in calls:
            shown = env.step(call["actions"]) if "actions" in call else env.reset()
            assert_includes(as_json(shown), call["shown"])


def test_a_pickle_of_a_newer_release_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    with KeysEnv() as env, monkeypatch.context() as patch:
        patch.setattr(_batch, "PICKLE_VERSION", _batch.PICKLE_VERSION + 1)
        newer = pickle.dumps(env)
    with pytest.raises(pickle.UnpicklingError, match="upgrade"):
        pickle.loads(newer)
