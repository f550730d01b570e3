"""Real traffic validates against the committed schema."""

import json
import subprocess
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[3]
SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text())


def validator(name):
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SCHEMA["$defs"]})


def traffic():
    for block in (ROOT / "docs/protocol.md").read_text().split("```jsonl\n")[1:]:
        yield [line[2:] for line in block.split("```")[0].splitlines() if line.startswith("> ") and "lft" not in line]
    for replay in sorted((ROOT / "tests/fixtures/v1/replays").iterdir()):
        yield replay.read_text().splitlines()
    yield [
        '{"type":"new_game","clock":"realtime","record":true,"seed":1}',
        '{"type":"close"}',
        '{"type":"unfinished"}',
        '{"type":"new_game","clock":"realtime","record":true,"seed":1}',
        json.dumps({"type": "input", "actions": ["hard_drop"] * 30, "id": "last"}),
        '{"type":"scores"}',
    ]


@pytest.mark.parametrize("commands", list(traffic()))
def test_commands_and_messages_are_valid(commands):
    output = subprocess.run(["minoline", "engine"], input="\n".join(commands), capture_output=True, text=True).stdout
    assert len(output.splitlines()) > len(commands)
    for name, lines in (("Command", commands), ("Message", output.splitlines())):
        for line in lines[:150] + lines[150:][-30:]:
            validator(name).validate(json.loads(line))


def test_the_schema_rejects_what_the_engine_rejects():
    Draft202012Validator.check_schema(SCHEMA)
    for command in ({"type": "input", "action": "lft"}, {"type": "pause", "now": 1}, {"type": "advance"}):
        assert not validator("Command").is_valid(command)
    assert not validator("Message").is_valid({"type": "delta", "game": 1})
