"""The transcript of one rule set in one mode."""

from player import Player
from transcript import Json, Peer, Release, Transcript

LEVELS = {"modern": [9, 15, 19, 99], "jetris": [5, 11, 12, 99], "gerbtris": [1], "classic": [9, 13, 18, 19]}


def board(*rows: str) -> Json:
    """Returns a board from its rows, the top one first."""
    return {str(y): row for y, row in enumerate(reversed(rows))}


T_SPIN_DOUBLE = {"queue": "TT", "board": board("GGGG......", "GGG...GGGG", "GGGG.GGGGG")}
T_SPIN_TRIPLE = {"queue": "TT", "board": board("GG........", "G.........", "G.GGGGGGGG", "G..GGGGGGG", "G.GGGGGGGG")}
T_SPIN_MINI = {"queue": "TT", "board": board(".GGGGGGGGG")}
QUADS_TO_A_PERFECT_CLEAR = {"queue": "III", "hold": "I", "board": board(*["GGGGGGGGG."] * 8)}
COMBO = {"queue": "IIIIII", "board": board(*["GGG....GGG"] * 5)}
TALL_STACK = {"board": board(*[".GGGGGGGG."] * 18)}


def record(release: Release, rules: str, mode: str) -> None:
    with Transcript(release, f"{rules}-{mode}", masked=["secret", "replay"]) as transcript:
        peer = transcript.connect("player")
        game = {"rules": rules, "mode": mode}
        peer.send("hello")
        play_to_the_goal(peer, game)
        play_with_copies(peer, game)
        play_levels(peer, game)
        play_setups(peer, game)
        play_overrides(peer, game)
        play_recorded(peer, game)
        play_watched(peer, game)


def try_for_the_goal(peer: Peer, game: Json) -> Player:
    player = Player.start(peer, **game)
    player.saves_for_quads = game["mode"] in ["endless", "sprint"]
    player.play({"marathon": 420, "sprint": 130, "dig": 150}.get(game["mode"], 35))
    while game["mode"] == "ultra" and not player.is_over():
        player.send("advance", ms=2501)
        player.play_piece()
    return player


def play_to_the_goal(peer: Peer, game: Json) -> None:
    player = try_for_the_goal(peer, game)
    while "goal" in player.state and not player.state.get("won"):
        player = try_for_the_goal(peer, game)
    player.top_out()
    for type in ["pause", "resume", "forfeit", "set_handling", "placements", "snapshot"]:
        player.send(type)
    player.send("advance", ms=100)
    player.send("input", action="left")
    player.send("input", action="undo")
    player.send("press", action="left")
    player.send("place", index=0)
    player.verify()


def play_with_copies(peer: Peer, game: Json) -> None:
    player = Player.start(peer, **game, countdown_ms=1500, player="Zoë", handling={"das_ms": 100, "arr_ms": 10})
    player.tap()
    player.send("press", action="right")
    player.send("advance", ms=1700)
    player.send("release", action="right")
    forks: list[Json] = [{}, {"seed": 5}, {"practice": True}, {"seed": 0, "practice": True}]
    for options in forks:
        player.play_roughly(6)
        copy = player.fork(**options)
        copy.play_roughly(3)
        copy.close()
        player.send("save")
        loaded = Player(peer, peer.send("load", recall="save"))
        player.close()
        player = loaded
    player.wait_for_piece()
    player.send("placements", results=True)
    player.send("place", index=0, placements=True)
    player.send("forfeit", reason="enough")
    player.close()


def play_levels(peer: Peer, game: Json) -> None:
    for level in peer.transcript.random.sample(LEVELS[game["rules"]] * 2, 2):
        player = Player.start(peer, **game, level=level, piece_limit=9)
        wiggle_on_the_ground(player)
        player.play_roughly(9)
        player.send("advance", ms=200_000)
        player.close()


def wiggle_on_the_ground(player: Player) -> None:
    """Uses up the resets of the lock delay, and then lets the delay of the next piece run out."""
    if player.state["level"] < 19:
        player.land()
    for turn in range(17):
        player.send("input", action=["left", "right", "rotate_cw"][turn % 3], advance_ms=120)
        if turn == 12:
            player.send("placements")
    player.land()
    player.send("advance", ms=499)
    player.send("advance", ms=1)


def play_setups(peer: Peer, game: Json) -> None:
    setups: list[Json] = [QUADS_TO_A_PERFECT_CLEAR, COMBO, TALL_STACK]
    if game["rules"] == "modern":
        setups += [T_SPIN_DOUBLE, T_SPIN_TRIPLE, T_SPIN_MINI]
    for setup in setups:
        if game["rules"] != "modern":
            setup = {name: value for name, value in setup.items() if name != "hold"}
        player = Player.start(peer, **game, setup=setup)
        player.play(len(setup.get("queue", "")))
        if "queue" not in setup:
            player.top_out()
        player.close()


def play_overrides(peer: Peer, game: Json) -> None:
    choose = peer.transcript.random.choice
    for _ in range(2):
        overrides: Json = {name: choose([True, False]) for name in ["hold", "half_turns", "gravity", "ghost"]}
        overrides["previews"] = choose([0, 1, 3, 14])
        overrides["randomizer"] = choose(["bag", "uniform"])
        player = Player.start(peer, **game, overrides=overrides)
        player.play_roughly(5)
        player.close()


def play_recorded(peer: Peer, game: Json) -> None:
    player = Player.start(peer, **game, record=True)
    player.play_roughly(3)
    player.close()
    peer.send("unfinished")
    player = Player(peer, peer.send("continue", recall="replay"))
    player.play_roughly(4)
    player.send("forfeit")
    peer.transcript.read_replay()
    peer.send("scores", **game)

    viewer = Player(peer, peer.send("open_replay", recall="replay"))
    viewer.send("playback", pieces=3)
    viewer.send("playback", position_ms=viewer.state["playback"]["duration_ms"] // 2)
    viewer.send("playback", pieces=-1, speed=2)
    copy = viewer.fork()
    copy.play(2)
    copy.close()
    viewer.send("playback", pieces=1000)
    viewer.close()
    player.close()


def play_watched(peer: Peer, game: Json) -> None:
    player = Player.start(peer, **game)
    other = peer.transcript.connect("other")
    other.send("list")
    other.send("watch", game=player.game)
    player.play(1)
    player.send("pause")
    other.send("unwatch")
    # A paused game on a real-time clock has a secret, and pushes nothing by itself.
    copy = player.fork(clock="realtime")
    other.send("reclaim", game=copy.game, recall="secret")
