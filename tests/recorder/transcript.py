"""Runs an engine in a scratch home, and writes down what passes between it and its peers.

A transcript is gzipped JSON lines. The first line says how to start:

    command   The engine's command line: `minoline engine` on stdio, or `minoline serve ...`.
    replays   Files of the fixture folder to put in `replays/`, the oldest first.
    folders   Empty folders to make in the home.
    masked    Fields whose values are random, dated or free to change. Each is written as "*".
    omitted   Fields of which even the presence is random.

Every other line is a step. Its `do` is one of the following, and its `expect` lists the messages
that its `peer` then reads.

    connect     The peer connects.
    send        The peer sends `command`. With `recall`, that field of the command is the last value
                of that name that the engine gave. With `save_file`, its `save` is that fixture.
    write       The peer sends `text` as it is.
    receive     The peer only reads.
    disconnect  The peer ends its input, and reads until the engine closes the connection.
    terminate   The engine gets SIGTERM.
    read_replay `expect` holds the lines of the replay that the engine named last.
"""

import gzip
import json
import os
import random
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

Json = dict[str, Any]

ALWAYS_MASKED = ["message", "warning", "summary", "reason", "save", "engine", "socket"]
RECALLED = ["save", "secret", "replay"]
# The slowest push is the count of watchers, which may take 50 ms.
PUSH_WAIT_SECONDS = 0.12


@dataclass
class Release:
    binary: Path
    folder: Path


def merge_patch(state: Json, patch: Json) -> None:
    for name, value in patch.items():
        if value is None:
            state.pop(name, None)
        elif isinstance(value, dict):
            merge_patch(state.setdefault(name, {}), value)
        else:
            state[name] = value


class Transcript:
    """An engine, and the steps taken with it. Without a `name`, nothing is written."""

    def __init__(
        self,
        release: Release,
        name: str | None,
        command: str = "minoline serve",
        *,
        replays: Sequence[str] = (),
        folders: Sequence[str] = (),
        masked: Sequence[str] = (),
        omitted: Sequence[str] = (),
    ) -> None:
        self.release = release
        self.name = name
        self.random = random.Random(name or "")
        self.masked = [*ALWAYS_MASKED, *masked]
        self.omitted = omitted
        self.lines: list[Json] = [
            {"command": command, "replays": replays, "folders": folders, "masked": self.masked, "omitted": omitted}
        ]
        self.peers: list[Peer] = []
        self.recalled: Json = {}
        self.on_stdio = command == "minoline engine"

        self.home = Path(tempfile.mkdtemp())
        for folder in ["replays", *folders]:
            (self.home / folder).mkdir()
        for age, replay in enumerate(replays):
            copy = shutil.copy(release.folder / replay, self.home / "replays")
            os.utime(copy, (age, age))
        self.process = subprocess.Popen(
            [release.binary, *command.split()[1:]],
            env={"MINOLINE_HOME": str(self.home)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        if not self.on_stdio:
            assert self.process.stderr and b"listening" in self.process.stderr.readline()

    def __enter__(self) -> "Transcript":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if error_type is None:
                for peer in list(self.peers):
                    peer.disconnect()
                self.write()
        finally:
            self.process.kill()
            self.process.wait()
            shutil.rmtree(self.home)

    def write(self) -> None:
        if self.name is None:
            return
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in self.lines)
        path = self.release.folder / "transcripts" / f"{self.name}.jsonl.gz"
        path.write_bytes(gzip.compress(text.encode(), mtime=0))

    def socket_path(self) -> Path:
        return self.home / "run" / "serve.sock"

    def replay_text(self) -> str:
        return (self.home / "replays" / f"{self.recalled['replay']}.jsonl").read_text()

    def note(self, step: Json, messages: list[Json]) -> None:
        self.lines.append({**step, "expect": self.mask(messages)})

    def mask(self, value: Any) -> Any:
        """Returns a copy of `value` without what a later run may do differently."""
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        if not isinstance(value, dict):
            return value
        copy = {}
        for name, field in value.items():
            if name in self.masked and field is not None:
                copy[name] = "*"
            elif name not in self.omitted:
                copy[name] = self.mask(field)
        return copy

    def connect(self, name: str) -> "Peer":
        peer = Peer(self, name)
        greeting = peer.read()
        self.note({"do": "connect", "peer": name}, [greeting])
        if greeting["type"] == "hello":
            self.peers.append(peer)
        else:
            peer.disconnect()
        return peer

    def collect_pushes(self) -> None:
        time.sleep(PUSH_WAIT_SECONDS)
        for peer in self.peers:
            pushes = peer.exchange('{"type":"hello"}\n')[:-1]
            if pushes:
                self.note({"do": "receive", "peer": peer.name}, pushes)

    def read_replay(self) -> None:
        self.note({"do": "read_replay"}, [json.loads(line) for line in self.replay_text().splitlines()])

    def terminate(self) -> None:
        self.process.terminate()
        self.process.wait()
        self.note({"do": "terminate"}, [])
        peers = self.peers
        self.peers = []
        for peer in peers:
            self.note({"do": "receive", "peer": peer.name}, peer.read_to_end())


class Peer:
    """One connection, and the state of each game that it has heard of."""

    def __init__(self, transcript: Transcript, name: str) -> None:
        self.transcript = transcript
        self.name = name
        self.states: dict[int, Json] = {}
        self.reader: IO[bytes]
        self.writer: IO[bytes]
        if transcript.on_stdio:
            assert transcript.process.stdout and transcript.process.stdin
            self.reader = transcript.process.stdout
            self.writer = transcript.process.stdin
        else:
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.connect(str(transcript.socket_path()))
            self.reader = self.socket.makefile("rb")
            self.writer = self.socket.makefile("wb")

    def read(self) -> Json:
        line = self.reader.readline()
        message: Json = json.loads(line)
        if message["type"] == "snapshot":
            self.states[message["game"]] = json.loads(line)["state"]
        elif message["type"] == "delta":
            merge_patch(self.states[message["game"]], message["patch"])
        for fields in [message, message.get("state", {}), message.get("patch", {})]:
            for name in RECALLED:
                if fields.get(name) is not None:
                    self.transcript.recalled[name] = fields[name]
        return message

    def read_to_end(self) -> list[Json]:
        return [json.loads(line) for line in self.reader]

    def exchange(self, text: str) -> list[Json]:
        """Returns the messages up to and including the reply, and notes nothing."""
        self.writer.write(text.encode())
        self.writer.flush()
        messages = [self.read()]
        while messages[-1].get("push"):
            messages.append(self.read())
        return messages

    def peek(self, type: str, **fields: Any) -> Json:
        """Sends a command that changes nothing, and keeps it out of the transcript."""
        return self.exchange(json.dumps({"type": type, **fields}) + "\n")[-1]

    def take_step(self, step: Json, text: str) -> Json:
        messages = self.exchange(text)
        self.transcript.note(step, messages)
        if len(self.transcript.peers) > 1:
            self.transcript.collect_pushes()
        return messages[-1]

    def send(self, type: str, *, recall: str | None = None, save_file: str | None = None, **fields: Any) -> Json:
        """Returns the reply, which may be an error."""
        command = {"type": type, **fields}
        step = {"do": "send", "peer": self.name, "command": dict(command)}
        if recall:
            step["recall"] = recall
            command[recall] = self.transcript.recalled[recall]
        if save_file:
            step["save_file"] = save_file
            command["save"] = json.loads((self.transcript.release.folder / save_file).read_text())
        return self.take_step(step, json.dumps(command) + "\n")

    def write(self, text: str) -> Json:
        return self.take_step({"do": "write", "peer": self.name, "text": text}, text)

    def disconnect(self) -> None:
        if self.transcript.on_stdio:
            self.writer.close()
        else:
            self.socket.shutdown(socket.SHUT_WR)
        self.transcript.note({"do": "disconnect", "peer": self.name}, self.read_to_end())
        if self in self.transcript.peers:
            self.transcript.peers.remove(self)
        self.transcript.collect_pushes()
