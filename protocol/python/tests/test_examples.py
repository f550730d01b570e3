"""The programs in docs/examples, and the Python in the manual, against the real engine."""

import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest

from minoline import Engine

DOCS = Path(__file__).parents[3] / "docs"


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
            output = spectator.communicate(timeout=30)[0].decode()
    assert spectator.returncode == 0
    assert game.state["board"]["5"] in output.replace(" ", "")
    assert str(game.state["score"]) in output.splitlines()[-1]


def test_the_bash_frontend_plays_to_game_over():
    master, slave = pty.openpty()
    command = [DOCS / "examples/frontend.sh", "modern"]
    with subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, start_new_session=True) as frontend:

        def see(text):
            seen = b""
            while text not in seen.lower():
                assert select.select([master], [], [], 30)[0], seen
                seen += os.read(master, 65536)

        try:
            see(b"score")
            os.write(master, b"\n" * 30)
            see(b"game over")
            os.write(master, b"q")
            see(b"\x1b[?25h")
            assert frontend.wait(30) == 0
        finally:
            frontend.terminate()
            os.close(master)
            os.close(slave)


@pytest.mark.parametrize("block", (DOCS / "python.md").read_text().split("```python\n")[1:])
def test_the_manuals_python_runs(block):
    assert subprocess.run([sys.executable, "-c", block.split("```")[0]], capture_output=True, check=True).stdout
