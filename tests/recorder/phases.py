"""Saves of a game in every phase, and the transcripts that load them and play on."""

import json

from matches import bury_second_player, start_both_seats
from player import Player
from solo import QUADS_TO_A_PERFECT_CLEAR, board
from transcript import Json, Peer, Release, Transcript


def save(player: Player, phase: str) -> None:
    path = player.peer.transcript.release.folder / "phases" / f"{player.state['rules']}-{phase}.json"
    path.write_text(json.dumps(player.send("save")["save"], separators=(",", ":")) + "\n")


def save_outcome(player: Player) -> None:
    save(player, "over-" + player.state["outcome"].replace("_", "-"))


def write_saves(release: Release, rules: str, *, has_matches: bool) -> None:
    with Transcript(release, None, "minoline engine") as transcript:
        peer = transcript.connect("player")
        save_phases_of_a_piece(peer, rules)
        save_kinds_of_game(peer, rules)
        save_outcomes(peer, rules)
        if has_matches:
            save_matches(peer, rules)


def save_phases_of_a_piece(peer: Peer, rules: str) -> None:
    player = Player.start(peer, rules=rules, countdown_ms=3000, handling={"das_ms": 120, "arr_ms": 70})
    player.send("advance", ms=1234)
    save(player, "countdown")
    player.wait_for_piece()
    save(player, "first-piece")
    player.land()
    if rules == "modern":
        player.send("input", actions=["left", "right"] * 6, advance_ms=321)
    save(player, "resting")
    player.play(30)
    player.wait_for_piece()
    player.send("input", actions=["left", "rotate_cw"], advance_ms=1111)
    save(player, "falling")
    player.send("press", action="left")
    player.send("press", action="right")
    player.send("advance", ms=290)
    save(player, "shift-held")
    player.send("release", action="left")
    player.send("release", action="right")
    player.send("press", action="soft_drop")
    player.send("advance", ms=130)
    save(player, "soft-drop-held")
    player.send("pause")
    save(player, "paused")
    player.send("resume")
    if rules == "classic":
        player.drop()
        player.send("advance", ms=50)
        assert "piece" not in player.state
        save(player, "entry-delay")


def save_kinds_of_game(peer: Peer, rules: str) -> None:
    player = Player.start(peer, rules=rules, overrides=None if rules == "modern" else {"hold": True})
    player.send("input", action="hold")
    save(player, "hold-used")

    player = Player.start(peer, rules=rules, mode="practice")
    player.play(6)
    save(player, "practice-history")

    player = Player.start(peer, rules=rules, mode="dig")
    player.play(8)
    save(player, "dig")
    copy = player.fork(practice=True, seed=9)
    copy.play(3)
    save(copy, "forked-to-practice")

    overrides: Json = {"hold": rules != "modern", "half_turns": rules != "modern", "ghost": rules != "modern"}
    overrides |= {"gravity": False, "previews": 3, "randomizer": "uniform" if rules in ["modern", "jetris"] else "bag"}
    player = Player.start(peer, rules=rules, overrides=overrides, piece_limit=9)
    player.play(3)
    save(player, "overrides")

    setup = {"queue": "IIOSZSZTJL", "board": QUADS_TO_A_PERFECT_CLEAR["board"]}
    player = Player.start(peer, rules=rules, setup=setup)
    player.play(1)
    save(player, "scripted-queue")


def save_outcomes(peer: Peer, rules: str) -> None:
    player = Player.start(peer, rules=rules)
    player.top_out()
    save_outcome(player)

    if rules == "modern":
        player = Player.start(peer, rules=rules, setup={"queue": "O", "board": board(*["GGGGGGGGG."] * 20)})
        player.drop()
        save_outcome(player)

    player = Player.start(peer, rules=rules)
    player.play(3)
    copy = player.fork()
    player.send("forfeit")
    save_outcome(player)
    copy.send("forfeit", reason="the bot exited")
    save(copy, "over-forfeit-with-reason")

    player = Player.start(peer, rules=rules, piece_limit=4)
    player.play(4)
    save_outcome(player)

    player = Player.start(peer, rules=rules, mode="sprint")
    player.play(200)
    save_outcome(player)

    player = Player.start(peer, rules=rules, mode="ultra", overrides={"gravity": False})
    player.play(5)
    player.send("advance", ms=120_000)
    save_outcome(player)


def save_matches(peer: Peer, rules: str) -> None:
    first, second = start_both_seats(peer, rules=rules, seed=21, piece_limit=1000)
    while second.state["match"]["pending"] < 5 and not first.is_over():
        first.play_piece()
    first.send("forfeit")
    assert second.state["match"]["pending"] > 0
    save(second, "over-won-with-pending-garbage")

    save_outcome(bury_second_player(peer, rules))


def record(release: Release, rules: str) -> None:
    with Transcript(release, f"{rules}-phases", "minoline engine") as transcript:
        peer = transcript.connect("player")
        for path in sorted((release.folder / "phases").glob(f"{rules}-*.json")):
            loaded = Player(peer, peer.send("load", save_file=f"phases/{path.name}"))
            # A save of the loaded game must go on in the same way as the loaded game itself.
            loaded.send("save")
            play_on(Player(peer, peer.send("load", recall="save")))
            copy = loaded.fork(practice=True, seed=3)
            copy.play(1)
            copy.send("input", action="undo")
            copy.close()
            loaded.send("input", actions=["left", "right"] * 2, advance_ms=2500)
            loaded.send("close")


def play_on(player: Player) -> None:
    player.send("advance", ms=70)
    player.send("resume")
    if not player.is_over():
        for ms in [108, 1, 900]:
            player.send("advance", ms=ms)
        player.send("input", actions=["undo"] * 4)
        player.send("input", action="hold")
        for action in ["right", "left", "soft_drop"]:
            player.send("release", action=action)
        player.play(7)
    player.close()
