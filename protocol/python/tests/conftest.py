import itertools
import subprocess
import tempfile

import pytest

import minoline
from minoline import Engine


@pytest.fixture(autouse=True)
def home(monkeypatch):
    # Not pytest's own folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("MINOLINE_HOME", folder)
        yield folder


@pytest.fixture
def interrupt(monkeypatch):
    """Makes the nth message that is read from now on raise KeyboardInterrupt, and be lost."""

    def at(nth):
        decode, counter = minoline._engine._decode, itertools.count(1)

        def decode_or_raise(text):
            if next(counter) == nth:
                raise KeyboardInterrupt
            return decode(text)

        monkeypatch.setattr(minoline._engine, "_decode", decode_or_raise)
        return pytest.raises(KeyboardInterrupt)

    return at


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
