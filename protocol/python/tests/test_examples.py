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


def run_example(name, *flags, **options):
    command = [sys.executable, DOCS / "examples" / name, *flags]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def test_dellacheries_weights_clear_as_many_lines_as_in_the_literature():
    mean, _, margin, *_ = run_example("dellacherie.py", "--games", "64").split()
    assert abs(int(mean) - 2300) < int(margin) < 900


def lines_after_training(output):
    return int(re.findall(r"(\d+) lines a game", output)[-1])


def test_an_agent_learns_a_thousand_lines(tmp_path):
    output = run_example("train.py", "--generations", "4", "--play-seconds", "0.2", cwd=tmp_path)
    assert lines_after_training(output) >= 1000
    assert (tmp_path / "learning-curve.png").read_bytes().startswith(b"\x89PNG")


def test_the_manuals_ray_cluster_trains_on_two_nodes(home, monkeypatch):
    [script] = re.findall(r"```sh\n(ray .*?)```", (DOCS / "learning.md").read_text(), re.DOTALL)
    make_token, *starts, _, _ = script.splitlines()
    monkeypatch.setenv("HOME", home)
    subprocess.run(make_token.split(), capture_output=True, check=True)

    # With `--block` a node ends with its own process, and `ray stop` need not end those of others.
    nodes = []
    try:
        for line in starts:
            command = [*line.split(), "--block", *([f"--temp-dir={home}"] if "--head" in line else [])]
            unbuffered = {**os.environ, "PYTHONUNBUFFERED": "1"}
            nodes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=unbuffered))
            assert any("runtime started" in printed for printed in nodes[-1].stdout)
        flags = ["--address", "127.0.0.1:6379", "--generations", "4", "--play-seconds", "0"]
        output = run_example("train_on_ray.py", *flags, cwd=home)
    finally:
        for node in reversed(nodes):
            node.terminate()
            node.communicate()
    assert "2 workers on 2 nodes" in output
    assert lines_after_training(output) >= 1000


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


PAGES_WITH_PYTHON = "".join((DOCS / name).read_text() for name in ("python.md", "learning.md", "batches.md"))


@pytest.mark.parametrize("script", re.findall(r"```python\n(.*?)```", PAGES_WITH_PYTHON, re.DOTALL))
def test_the_manuals_python_runs(script):
    assert subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, check=True).stdout
