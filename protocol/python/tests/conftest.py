import subprocess
import tempfile

import pytest

from minoline import Engine


@pytest.fixture(autouse=True)
def home(monkeypatch):
    # Not pytest's own folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("MINOLINE_HOME", folder)
        yield folder


@pytest.fixture
def engine():
    with Engine.spawn() as engine:
        yield engine


@pytest.fixture
def daemon(home):
    """The path of a running daemon's socket."""
    with subprocess.Popen(["minoline", "serve"], stderr=subprocess.PIPE, text=True) as process:
        assert "listening" in process.stderr.readline()
        yield f"{home}/run/serve.sock"
        process.terminate()
