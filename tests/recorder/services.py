"""The transcripts of all that surrounds a game: stored games, connections, limits and bad lines."""

from player import Player
from transcript import Json, Peer, Release, Transcript

LINE_LIMIT = 1 << 20


def write_unfinished(release: Release, rules: str) -> None:
    """Keeps the recordings of games that were closed part way, on each kind of clock."""
    with Transcript(release, None, "minoline engine") as transcript:
        peer = transcript.connect("player")
        player = Player.start(peer, rules=rules, mode="marathon", record=True, player="script")
        player.play_roughly(12)
        player.close()
        text = transcript.replay_text()
        if rules == "jetris":
            text += '{"type":"input","act'
        (release.folder / "unfinished" / f"{rules}-manual.jsonl").write_text(text)

        # The second of these games to finish has the first as its player's best.
        for lines in [1, 2] if rules == "modern" else [1]:
            player = Player.start(peer, rules=rules, clock="realtime", record=True, player="human")
            player.uses_place = False
            while player.state["lines"] < lines:
                player.play_piece()
            player.send("close")
            (release.folder / "unfinished" / f"{rules}-realtime-{lines}.jsonl").write_text(transcript.replay_text())


def record_stored_games(release: Release) -> None:
    paths = sorted((release.folder / "unfinished").iterdir())
    replays = [f"unfinished/{path.name}" for path in paths]
    masked = ["secret", "date"]
    with Transcript(release, "stored-games", replays=replays, masked=masked) as transcript:
        peer = transcript.connect("player")
        peer.send("scores")
        peer.send("unfinished")
        for path in paths:
            show_text(peer, path.read_text())
            continue_to_the_end(peer, path.stem)
        peer.send("unfinished")
        peer.send("scores")
        peer.send("scores", rules="classic")
        peer.send("scores", mode="sprint")
        peer.send("scores", rules="nonesuch")
        for name in ["nonesuch", "../scores"]:
            peer.send("continue", replay=name)
            peer.send("open_replay", replay=name)
        peer.send("list")


def show_text(peer: Peer, text: str) -> None:
    third = len(text) // 3
    peer.send("open_replay", text=text[:third], more=True)
    peer.send("open_replay", text=text[third : 2 * third], more=True)
    viewer = Player(peer, peer.send("open_replay", text=text[2 * third :]))
    for _ in range(3):
        viewer.send("playback", position_ms=viewer.random.randrange(viewer.state["playback"]["duration_ms"] + 2))
        viewer.send("playback", pieces=viewer.random.choice([-3, -1, 1, 2]))
    viewer.send("playback", speed=0)
    viewer.send("playback", speed=0.5, playing=False)
    viewer.send("input", action="left")
    viewer.send("save")


def continue_to_the_end(peer: Peer, replay: str) -> None:
    player = Player(peer, peer.send("continue", replay=replay))
    peer.send("continue", replay=replay)
    peer.send("unfinished")
    if player.state["clock"] == "manual":
        player.play_roughly(4)
    else:
        player.send("advance", ms=1)
    player.send("forfeit")
    peer.transcript.read_replay()
    player.close()
    peer.send("continue", replay=replay)
    peer.send("open_replay", replay=replay)
    peer.send("playback", pieces=1000)


def record_connections(release: Release) -> None:
    with Transcript(release, "connections", masked=["secret"]) as transcript:
        owner = transcript.connect("owner")
        watcher = transcript.connect("watcher")
        watcher.send("watch")
        watcher.send("list", notify=True)
        player = Player.start(owner, player="owner")
        watcher.send("list", notify=True)
        watcher.send("watch", game=player.game)
        player.play(2)
        for type in ["pause", "forfeit", "close", "snapshot", "placements", "save", "fork"]:
            watcher.send(type)
        player.send("pause")
        player.send("save")
        watcher.send("reclaim", game=player.game, secret="none")
        player.close()
        watcher.send("snapshot", game=player.game)

        # A paused game on a real-time clock has a secret, and pushes nothing by itself.
        game = owner.send("load", recall="save", clock="realtime")["game"]
        owner.send("input", action="left", advance_ms=1)
        watcher.send("watch", game=game)
        watcher.send("unwatch")
        watcher.send("watch")
        manual = Player.start(owner)
        watcher.send("watch", game=manual.game)
        watcher.send("list", notify=True)
        owner.disconnect()
        watcher.send("list")
        returned = transcript.connect("returned")
        returned.send("reclaim", game=game, secret="wrong")
        returned.send("reclaim", game=game, recall="secret")
        again = transcript.connect("again")
        again.send("reclaim", game=game, recall="secret")
        returned.send("forfeit")
        again.send("forfeit")
        watcher.send("list")
        transcript.terminate()


def record_limits(release: Release) -> None:
    command = "minoline serve --max-games 2 --max-connections 1"
    with Transcript(release, "limits", command, folders=["replays/folder.jsonl"]) as transcript:
        peer = transcript.connect("first")
        transcript.connect("refused")
        player = Player.start(peer)
        peer.send("new_match", opponent="two")
        player.fork()
        player.send("fork")
        player.send("save")
        peer.send("load", recall="save")
        peer.send("new_game")
        player.send("forfeit")
        Player.start(peer)
        peer.send("list")
        peer.send("open_replay", replay="folder")


def record_bad_lines(release: Release) -> None:
    start = '{"type":"new_game","version":1,"seed":7}\n'
    with Transcript(release, "bad-lines", "minoline engine") as transcript:
        peer = transcript.connect("script")
        peer.write('\ufeff{"type":"snapshot"}\r\n')
        peer.write('\n  \n{"type":"new_game","seed":7.0,"rules":null,"id":18446744073709551615}\n')
        for line in ["left", "{", "[]", "7", "{}", '{"type":7}', '{"type":"nonesuch","id":"x"}']:
            peer.write(line + "\n")
            peer.send("advance", ms=1)
        peer.write('{\n  "type": "snapshot"\n}\n')
        peer.write("x" * (2 * LINE_LIMIT) + "\n")
        peer.send("snapshot", nonesuch=1, id=-3)
        peer.send("snapshot", id=[1])
        peer.send("snapshot", game=99)
        peer.send("input")
        peer.send("input", action="left", actions=["left"])
        peer.send("input", actions=[])
        peer.send("advance", ms=1.5)
        peer.send("place")
        peer.send("rematch")
        peer.send("set_handling", das_ms=10**12)
        peer.send("new_match", rules="classic")
        bad_options: list[Json] = [
            {"rules": "nonesuch"},
            {"mode": "nonesuch"},
            {"clock": "nonesuch"},
            {"seed": 2**53},
            {"level": 10**6},
            {"player": "\x1b[2J"},
            {"countdown_ms": 10**12},
            {"overrides": {"previews": 10**6}},
            {"setup": {"queue": "TX"}},
            {"setup": {"board": {"0": "GGGGGGGGGG"}}},
            {"setup": {"board": {"0": "G"}}},
            {"setup": {"board": {"4000": "G........."}}},
        ]
        for options in bad_options:
            peer.send("new_game", **options)
        for save in [7, {}, {"version": 1}, {"version": 9999}]:
            peer.send("load", save=save)
        peer.send("open_replay")
        for text in ["", "left\n", start + "left\n" + start, start + '{"type":"verify","pieces":1}\n']:
            peer.send("open_replay", text=text)
        peer.send("snapshot")
