"""The fixtures that the tests share. `minoline` must be on the PATH."""

import itertools
import subprocess
import tempfile

import pytest

import minoline
from minoline import Engine


@pytest.fixture(autouse=True)
def home(monkeypatch):
    # The path of pytest's own `tmp_path` is too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("MINOLINE_HOME", folder)
        yield folder


@pytest.fixture
def interrupted_at(monkeypatch):
    """In `with interrupted_at(3):`, the third message that is read is lost to a KeyboardInterrupt."""

    def expect_interrupt(message_number):
        decode = minoline._connection._decode
        counter = itertools.count(1)

        def decode_or_raise(text):
            if next(counter) == message_number:
                raise KeyboardInterrupt
            return decode(text)

        monkeypatch.setattr(minoline._connection, "_decode", decode_or_raise)
        return pytest.raises(KeyboardInterrupt)

    return expect_interrupt


@pytest.fixture
def engine():
    with Engine.spawn() as engine:
        yield engine


@pytest.fixture
def daemon(home):
    """Starts a daemon, and gives the path of its socket."""
    with subprocess.Popen(["minoline", "serve"], stderr=subprocess.PIPE, text=True) as process:
        assert "listening" in process.stderr.readline()
        yield f"{home}/run/serve.sock"
        process.terminate()
