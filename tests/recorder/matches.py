"""The transcripts of matches."""

from typing import Any

from player import VERSION, Player
from transcript import Peer, Release, Transcript

# This many lines of garbage push any stack off the board.
BOARD_ROWS = {"modern": 40, "jetris": 20, "gerbtris": 20}


def start_both_seats(peer: Peer, **options: Any) -> list[Player]:
    first = Player(peer, peer.send("new_match", version=VERSION, player="one", opponent="two", **options))
    second = Player(peer, peer.send("snapshot", game=first.state["match"]["opponent"]))
    first.saves_for_quads = True
    second.saves_for_quads = True
    return [first, second]


def exchange_garbage(players: list[Player], pieces: int) -> None:
    """Plays in turns. Little time passes, so that some garbage is cancelled and some enters."""
    for _ in range(pieces):
        for player in players:
            if player.random.random() < 0.12:
                player.play_roughly(1)
            else:
                player.play(1)
        players[0].send("advance", ms=players[0].random.choice([0, 1, 250, 499]))


def bury_second_player(peer: Peer, rules: str) -> Player:
    """Tries seeds until garbage pushes the second player's stack off the board, and returns that player."""
    for seed in range(20):
        first, second = start_both_seats(peer, rules=rules, seed=seed, piece_limit=2000)
        # Plain keys take no time, so the second player's piece never locks and the garbage piles up.
        first.uses_place = False
        second.send("placements", paths=True, results=True)
        while second.state["match"]["pending"] < BOARD_ROWS[rules] and not first.is_over():
            first.play_piece()
        first.send("advance", ms=500)
        second.top_out()
        if second.state["outcome"] == "top_out":
            return second
    raise RuntimeError(f"no match of {rules} ended in a top out")


def record_top_out(release: Release, rules: str) -> None:
    with Transcript(release, f"{rules}-top-out", "minoline engine") as transcript:
        bury_second_player(transcript.connect("both"), rules).close()


def record_both_seats(release: Release, rules: str) -> None:
    with Transcript(release, f"{rules}-match", "minoline engine", masked=["replay"]) as transcript:
        peer = transcript.connect("both")
        players = start_both_seats(peer, rules=rules, seed=11, countdown_ms=1000, record=True)
        first, second = players
        for type in ["list", "save", "fork", "rematch", "pause", "resume"]:
            peer.send(type)
        exchange_garbage(players, 110)
        second.top_out()
        transcript.read_replay()
        first.verify()
        first.send("save")
        second.fork().close()

        # The second player stands still under the first one's garbage.
        first.send("rematch")
        first.play(80)
        first.send("advance", ms=500)
        second.top_out()
        second.send("rematch")
        exchange_garbage(players, 12)
        first.send("forfeit", reason="enough")

        viewer = Player(peer, peer.send("open_replay", recall="replay"))
        viewer.send("playback", pieces=9)
        viewer.send("playback", position_ms=10**9)
        viewer.close()
        first.close()

        players = start_both_seats(peer, rules=rules, seed=12, piece_limit=45, handling={"arr_ms": 0})
        exchange_garbage(players, 45)
        peer.send("list")
        players[1].close()


def record_two_connections(release: Release, rules: str) -> None:
    # Nobody may choose the seed of such a match, so its pieces are random.
    omitted = ["piece", "ghost", "next"]
    with Transcript(release, f"{rules}-two-connections", masked=["seed"], omitted=omitted) as transcript:
        host = transcript.connect("host")
        guest = transcript.connect("guest")
        watcher = transcript.connect("watcher")
        host.send("new_match", rules=rules, seed=1)
        guest.send("join_match", match=1)
        watcher.send("list", notify=True)
        host.send("new_match", rules=rules, player="host")
        host.send("input", action="left")
        watcher.send("list", notify=True)
        watcher.send("watch", game=1)
        guest.send("join_match", match=1, player="guest", handling={"das_ms": 50})
        watcher.send("join_match", match=1)
        watcher.send("save")
        host.send("pause")
        host.send("input", game=2, action="left")
        host.send("advance", ms=700)
        guest.send("advance", ms=300)
        guest.send("input", action="left", advance_ms=600)
        guest.send("forfeit", reason="enough")
        guest.send("rematch")
        host.send("rematch")
        guest.send("close")
        host.send("rematch")
        host.send("close")

        host.send("new_match", rules=rules, or_join=True, piece_limit=5)
        guest.send("new_match", rules=rules, or_join=True, piece_limit=6)
        watcher.send("list")
        guest.send("close")
        guest.send("new_match", rules=rules, or_join=True, piece_limit=5)
        watcher.send("watch", game=4)
        host.disconnect()
        watcher.send("list", notify=True)
        guest.disconnect()
