"""Tests of the programs in docs/examples, and the Python in the manual, against the real engine."""

import os
import pty
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

from minoline import Engine

DOCS = Path(__file__).parents[3] / "docs"
PATIENCE_SECONDS = 30
SHOW_CURSOR = b"\x1b[?25h"


def test_the_bot_clears_a_thousand_lines():
    output = subprocess.run([sys.executable, DOCS / "examples/bot.py"], capture_output=True, text=True, check=True)
    assert int(output.stdout.split()[0]) >= 1000


def test_the_node_spectator_ends_on_the_players_board(daemon):
    with Engine.connect(daemon) as engine:
        game = engine.new_game(clock="realtime", seed=1)
        with subprocess.Popen(["node", DOCS / "examples/spectator.mjs", daemon], stdout=subprocess.PIPE) as spectator:
            while "watchers" not in game.state:
                engine.next_push()
            game.input(*["hard_drop"] * 30)
            output = spectator.communicate(timeout=PATIENCE_SECONDS)[0].decode()
    assert spectator.returncode == 0
    assert game.state["board"]["5"] in output.replace(" ", "")
    assert str(game.state["score"]) in output.splitlines()[-1]


def wait_for_output(terminal, text):
    """Reads from a pseudo-terminal until `text` appears, in upper or lower case."""
    output = b""
    while text not in output.lower():
        readable, _, _ = select.select([terminal], [], [], PATIENCE_SECONDS)
        assert readable, output
        output += os.read(terminal, 65536)


def test_the_bash_frontend_plays_to_game_over():
    master, slave = pty.openpty()
    command = [DOCS / "examples/frontend.sh", "modern"]
    with subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, start_new_session=True) as frontend:
        try:
            wait_for_output(master, b"score")
            os.write(master, b"\n" * 30)
            wait_for_output(master, b"game over")
            os.write(master, b"q")
            wait_for_output(master, SHOW_CURSOR)
            assert frontend.wait(PATIENCE_SECONDS) == 0
        finally:
            frontend.terminate()
            os.close(master)
            os.close(slave)


@pytest.mark.parametrize("script", re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL))
def test_the_manuals_python_runs(script):
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
