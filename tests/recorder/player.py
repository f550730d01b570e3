"""Plays one game well enough to clear lines, and varies how it does so."""

from itertools import pairwise
from typing import Any

from transcript import Json, Peer

# A game that names this version plays the same in every later release.
VERSION = 1
ACTIONS = ["left", "right", "soft_drop", "hard_drop", "rotate_cw", "rotate_ccw", "rotate_180", "hold", "undo"]
HELD_ACTIONS = ["left", "right", "soft_drop"]
RESULT_FIELDS = ["outcome", "score", "lines", "level", "pieces", "time_ms", "board"]


def rate(move: Json, saves_for_quads: bool) -> float:
    """Returns how good a move is: a low, flat stack without holes is best, and a spin is a treat."""
    result = move["result"]
    heights: list[int] = result["heights"]
    rows = [f"#{row}#" for row in result["board"].values()]
    edges = sum((left == ".") != (right == ".") for row in rows for left, right in pairwise(row))
    landing_height = sum(y for _, y in move["cells"]) / 4
    rating: float = -0.2 * sum(heights) - 0.5 * landing_height - 0.35 * edges - 2.5 * result["holes"]
    if result["tops_out"]:
        rating -= 1000
    if move["spin"] != "none":
        rating += 2 + 10 * result["lines"]
    if saves_for_quads and max(heights) < 11 and result["holes"] == 0:
        rating -= 5 * heights[-1]
        heights = heights[:-1]
        if result["lines"] < 4:
            rating -= 9 * result["lines"]
    return rating - 0.2 * sum(abs(left - right) for left, right in pairwise(heights))


class Player:
    def __init__(self, peer: Peer, snapshot: Json) -> None:
        assert snapshot["type"] == "snapshot", snapshot
        self.peer = peer
        self.game = snapshot["game"]
        self.random = peer.transcript.random
        self.saves_for_quads = False
        self.uses_place = True

    @classmethod
    def start(cls, peer: Peer, **options: Any) -> "Player":
        options.setdefault("seed", peer.transcript.random.randrange(2**53))
        return cls(peer, peer.send("new_game", version=VERSION, **options))

    @property
    def state(self) -> Json:
        return self.peer.states[self.game]

    def is_over(self) -> bool:
        return bool(self.state["status"] == "over")

    def send(self, type: str, **fields: Any) -> Json:
        return self.peer.send(type, game=self.game, **fields)

    def wait_for_piece(self) -> None:
        if self.state["status"] == "paused":
            self.send("resume")
        while "piece" not in self.state and not self.is_over():
            self.send("advance", ms=self.random.choice([90, 400, 600]))

    def play_piece(self) -> None:
        """Plays the best move, by its keys or by `place`."""
        self.wait_for_piece()
        moves = self.peer.peek("placements", game=self.game, paths=True, results=True).get("moves")
        if not moves:
            return
        best = max(moves, key=lambda move: rate(move, self.saves_for_quads))
        way = self.random.choice(["keys", "keys", "timed keys", "index", "move"]) if self.uses_place else "keys"
        if way == "keys":
            self.send("input", actions=best["path"])
        elif way == "timed keys":
            self.send("input", actions=best["path"], advance_ms=self.random.randrange(400))
        elif way == "index":
            self.send("place", index=moves.index(best))
        else:
            self.send("place", move={"location": best["location"], "spin": best["spin"]})

    def play(self, pieces: int) -> None:
        for _ in range(pieces):
            if not self.is_over():
                self.play_piece()

    def play_roughly(self, pieces: int) -> None:
        """Plays with random commands between the moves."""
        for _ in range(pieces):
            if self.is_over():
                return
            for _ in range(self.random.randrange(5)):
                self.fidget()
            self.play_piece()

    def fidget(self) -> None:
        choices = {
            self.tap: 8,
            self.hold_key: 4,
            self.pass_time: 4,
            self.pause: 1,
            self.change_handling: 1,
            self.undo: 2 if "undo" in self.state["actions"] else 0,
            self.look: 1,
            self.blunder: 1,
        }
        self.random.choices(list(choices), list(choices.values()))[0]()

    def tap(self) -> None:
        harmless = [action for action in self.state["actions"] if action not in ["hard_drop", "undo"]]
        self.send("input", action=self.random.choice(harmless))

    def hold_key(self) -> None:
        keys = self.random.sample(HELD_ACTIONS, self.random.choice([1, 1, 2]))
        if self.random.random() < 0.2:
            keys.append("rotate_cw")
        for key in keys:
            self.send("press", action=key)
            self.send("advance", ms=self.random.randrange(330))
        self.random.shuffle(keys)
        for key in keys:
            self.send("release", action=key)

    def pass_time(self) -> None:
        self.send("advance", ms=self.random.choice([0, 1, 16, 17, 83, 250, 499, 500, 1000]))

    def pause(self) -> None:
        self.send("pause")
        self.random.choice([self.tap, self.pass_time, self.change_handling])()
        self.send("resume")

    def change_handling(self) -> None:
        field, values = self.random.choice(
            [("das_ms", [0, 50, 167, 300]), ("arr_ms", [0, 1, 33, 80]), ("soft_drop_factor", [0, 1, 6, 40])]
        )
        self.send("set_handling", **{field: self.random.choice(values)})

    def undo(self) -> None:
        self.send("input", actions=["undo"] * self.random.choice([1, 1, 3]))

    def look(self) -> None:
        if self.random.random() < 0.7:
            self.send("snapshot", id=self.random.choice([7, "seven"]))
        else:
            self.send("placements", paths=True)

    def blunder(self) -> None:
        """Sends a command that many games refuse, which must then change nothing."""
        floating = {"location": {"type": "T", "orientation": "north", "x": 4, "y": 30}, "spin": "none"}
        blunders: list[tuple[str, Json]] = [
            ("input", {"actions": ["left", self.random.choice(ACTIONS)]}),
            ("input", {"actions": ["right", "lft"]}),
            ("place", {"index": 9999}),
            ("place", {"move": floating}),
            ("advance", {"ms": -1}),
            ("verify", {"pieces": 99999}),
            ("release", {"action": "left"}),
            ("resume", {}),
            ("playback", {"pieces": 1}),
        ]
        type, fields = self.random.choice(blunders)
        self.send(type, **fields)

    def drop(self) -> None:
        """Locks the piece where it falls."""
        self.wait_for_piece()
        pieces = self.state["pieces"]
        if "hard_drop" in self.state["actions"]:
            self.send("input", action="hard_drop")
        while self.state["pieces"] == pieces and not self.is_over():
            self.send("input", actions=["soft_drop"] * 7)

    def top_out(self) -> None:
        while not self.is_over():
            self.drop()

    def land(self) -> None:
        """Lowers the piece onto an empty floor without locking it."""
        self.wait_for_piece()
        if "piece" in self.state:
            self.send("input", actions=["soft_drop"] * min(y for _, y in self.state["piece"]["cells"]))

    def verify(self) -> None:
        self.send("verify", **{name: self.state[name] for name in RESULT_FIELDS if name in self.state})

    def fork(self, **options: Any) -> "Player":
        return Player(self.peer, self.send("fork", **options))

    def close(self) -> None:
        self.verify()
        self.send("close")
