"""Finds the engine's program, starts it, and ends it."""

import fcntl
import subprocess
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

_PROGRAM = "minoline"
_SECONDS_TO_EXIT = 0.2
# The arrays of a large batch pass through a pipe of this size without many waits.
_PIPE_BYTES = 1 << 20


@cache
def _own_program() -> str:
    """Return the program that came with this package, which is not on the PATH of an inactive environment."""
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files(_PROGRAM) or ():
            path = Path(str(file.locate()))
            if file.name == _PROGRAM and path.is_file():
                return str(path)
    return _PROGRAM


def start_process(arguments: list[str]) -> subprocess.Popen[bytes]:
    program = _own_program() if arguments[0] == _PROGRAM else arguments[0]
    try:
        # The engine gets its own session, so that Ctrl-C interrupts only the script, which then closes it.
        process = subprocess.Popen(
            [program, *arguments[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=_PIPE_BYTES // 4,
            start_new_session=True,
        )
    except FileNotFoundError as error:
        raise FileNotFoundError(f"cannot find {arguments[0]!r}; install Minoline, or give its path") from error

    # Only Linux can do this, and it allows each user only so much.
    with suppress(AttributeError, OSError):
        assert process.stdout
        fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return process


def wait_or_terminate(process: subprocess.Popen[bytes]) -> None:
    """An engine ends with its stdin, but a forked child of this process can hold that open."""
    try:
        process.wait(_SECONDS_TO_EXIT)
    except subprocess.TimeoutExpired:
        process.terminate()
        process.wait()
