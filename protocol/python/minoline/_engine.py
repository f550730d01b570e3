"""A connection to an engine, and the games on it."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from copy import deepcopy
from typing import IO, Any
from weakref import ref

from ._wire import EngineError, Json, encode, merge_patch

_decode = json.JSONDecoder().raw_decode

# The engine stops reading from a peer that does not read. A write that fits a pipe cannot deadlock.
_BATCH_BYTES = 60_000
_PUSHES_KEPT = 10_000
_GRACE_SECONDS = 0.2
_GONE = "the connection is closed, or the other side does not speak JSON"


class Engine:
    """A connection to an engine. Get one from `spawn` or `connect`, and use it from one thread."""

    hello: Json
    """The engine's first message."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes], resources: ExitStack) -> None:
        self._reader, self._writer, self._resources = reader, writer, resources
        # Weak, so that a loop of episodes does not grow here either.
        self._games: dict[int, ref[Game]] = {}
        self._pushes: deque[Json] = deque(maxlen=_PUSHES_KEPT)
        # Still set after a call that an exception such as Ctrl-C has cut short.
        self._is_mid_call = False
        try:
            self.hello = _checked(self._read())
        except EngineError:
            self.close()
            raise

    @classmethod
    def spawn(cls, command: Sequence[str] = ("minoline", "engine"), *, watchable: bool = False) -> Engine:
        """Start an engine. If it is `watchable`, `minoline watch` finds its games."""
        if isinstance(command, str):
            raise TypeError(f"the command is a list of words, such as {command.split()}")
        arguments = [*command, "--socket"] if watchable else list(command)
        try:
            # In its own session, Ctrl-C interrupts the script and leaves the engine to be closed.
            process = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        except FileNotFoundError as error:
            raise FileNotFoundError(f"cannot find {arguments[0]!r}; install Minoline, or give its path") from error
        assert process.stdout and process.stdin
        resources = ExitStack()
        resources.callback(_reap, process)
        resources.enter_context(process.stdin)
        resources.enter_context(process.stdout)
        return cls(process.stdout, process.stdin, resources)

    @classmethod
    def connect(cls, path: str | os.PathLike[str]) -> Engine:
        """Connect to the socket of a running engine."""
        with socket.socket(socket.AF_UNIX) as stream:
            stream.connect(os.fspath(path))
            resources = ExitStack()
            reader, writer = (
                resources.enter_context(stream.makefile("rb")),
                resources.enter_context(stream.makefile("wb")),
            )
        return cls(reader, writer, resources)

    def close(self) -> None:
        """Close the connection. A spawned engine ends."""
        with suppress(ConnectionError):
            self._resources.close()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def new_game(self, **options: Any) -> Game:
        """Start a game. The options are the fields of the `new_game` command."""
        return self.start({"type": "new_game", **options})

    def load(self, save: Json) -> Game:
        """Start a game from what `Game.save` returned."""
        return self.start({"type": "load", "save": save})

    def watch(self, game: int) -> Game:
        """Follow someone else's game. `next_push` keeps its state current."""
        return self.start({"type": "watch", "game": game})

    def start(self, command: Json) -> Game:
        """Send any command that is answered with a snapshot, such as `new_match`."""
        snapshot = self.request(command)
        number, games = snapshot["game"], self._games
        game = (games[number]() if number in games else None) or Game(self, number)
        games[number] = ref(game, lambda _: games.pop(number, None))
        game.state = snapshot["state"]
        return game

    def request(self, command: Json) -> Json:
        """Send a command and return its reply. An error is raised as `EngineError`."""
        [reply] = self._replies([encode(command)])
        return _checked(reply)

    def request_many(self, commands: Iterable[Json]) -> list[Json]:
        """Send commands in one write. All are carried out, and then the first error is raised."""
        replies = list(self._replies([encode(command) for command in commands]))
        return [_checked(reply) for reply in replies]

    def next_push(self) -> Json:
        """Wait for a message that answers no command. The last 10,000 unread ones are kept."""
        self._recover()
        if not self._pushes:
            self._is_mid_call = True
            self._pushes.append(self._read())
            self._is_mid_call = False
        return self._pushes.popleft()

    def _replies(self, lines: list[str]) -> Iterator[Json]:
        """Send lines, and yield the reply to each."""
        self._recover()
        self._is_mid_call = True
        yield from self._exchange(lines)
        self._is_mid_call = False

    def _exchange(self, lines: list[str]) -> Iterator[Json]:
        data = ("\n".join(lines) + "\n").encode()
        if len(data) > _BATCH_BYTES and len(lines) > 1:
            yield from self._exchange(lines[: len(lines) // 2])
            yield from self._exchange(lines[len(lines) // 2 :])
            return
        self._write(data)
        for _ in lines:
            while "push" in (message := self._read()):
                self._pushes.append(message)
            yield message

    def _recover(self) -> None:
        """After a call that was cut short, skip what it left unread, and fetch the states anew."""
        if not self._is_mid_call:
            return
        mark = uuid.uuid4().hex
        # Half a line may have been written, and half a line read.
        self._write(f'\n{{"type":"hello","id":"{mark}"}}\n'.encode())
        while mark.encode() not in (line := self._reader.readline()):
            if not line:
                raise EngineError("disconnected", _GONE)
        list(self._exchange([encode({"type": "snapshot", "game": number}) for number in list(self._games)]))
        self._is_mid_call = False

    def _write(self, data: bytes) -> None:
        try:
            self._writer.write(data)
            self._writer.flush()
        except (ConnectionError, ValueError) as error:
            raise EngineError("disconnected", _GONE) from error

    def _read(self) -> Json:
        try:
            message: Json = _decode(self._reader.readline().decode())[0]
        except (ConnectionError, ValueError) as error:
            raise EngineError("disconnected", _GONE) from error
        if self._games and (followed := self._games.get(message.get("game", 0))) and (game := followed()):
            if "patch" in message:
                merge_patch(game.state, message["patch"])
            elif "state" in message:
                # A copy, so that later patches leave the caller's message as it was.
                game.state = deepcopy(message["state"])
        return message


def _reap(process: subprocess.Popen[bytes]) -> None:
    """An engine ends with its stdin, but a forked child of this process can hold that open."""
    try:
        process.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.terminate()
        process.wait()


def _checked(reply: Json) -> Json:
    if reply["type"] == "error":
        raise EngineError(reply["code"], reply["message"])
    return reply


class Game:
    """One game on an engine. Each method that changes it returns the events that it caused."""

    id: int
    state: Json
    """The state as of the last message read. It changes in place, so copy what you keep."""

    def __init__(self, engine: Engine, number: int) -> None:
        self._engine, self.id, self.state = engine, number, {}

    @property
    def over(self) -> bool:
        return bool(self.state["status"] == "over")

    def request(self, kind: str, /, **fields: Any) -> Json:
        """Send any command for this game, and return its reply."""
        return self._engine.request({"type": kind, "game": self.id, **fields})

    def _change(self, kind: str, **fields: Any) -> list[Json]:
        events: list[Json] = self.request(kind, **fields)["events"]
        return events

    def input(self, *actions: str, advance_ms: int | None = None) -> list[Json]:
        """Tap keys, such as "left" and "hard_drop", and then let `advance_ms` pass."""
        return self._change("input", actions=actions, advance_ms=advance_ms)

    def press(self, action: str) -> list[Json]:
        return self._change("press", action=action)

    def release(self, action: str) -> list[Json]:
        return self._change("release", action=action)

    def advance(self, ms: int) -> list[Json]:
        """Let time pass on a manual clock."""
        return self._change("advance", ms=ms)

    def placements(self, *, paths: bool = False, results: bool = False) -> list[Json]:
        """Every place where the piece can come to rest."""
        moves: list[Json] = self.request("placements", paths=paths, results=results)["moves"]
        return moves

    def place(self, move: Json | int) -> list[Json]:
        """Lock the piece in a move from `placements`, or in the one with that index."""
        return self._change("place", **_naming(move))

    def place_and_list(self, move: Json | int, *, paths: bool = False, results: bool = False) -> list[Json]:
        """As `place`, but return the next piece's placements, in the same round trip."""
        reply = self.request("place", **_naming(move), placements=True, paths=paths, results=results)
        moves: list[Json] = reply["moves"]
        return moves

    def fork(self, seed: int | None = None) -> Game:
        """A copy. With a `seed`, its unseen pieces differ from this game's."""
        return self._engine.start({"type": "fork", "game": self.id, "seed": seed})

    def save(self) -> Json:
        save: Json = self.request("save")["save"]
        return save

    def close(self) -> None:
        """Remove the game. One that is over may have given way to a new one already."""
        try:
            self.request("close")
        except EngineError as error:
            if error.code != "no_game":
                raise


def _naming(move: Json | int) -> Json:
    if isinstance(move, dict):
        return {"move": {name: move[name] for name in ("location", "spin", "hold") if name in move}}
    return {"index": int(move)}
