//! Tests of `import` and `minoline import`, and of what can be done with an imported game.

use serde_json::{Value, json};

use crate::support::foreign::*;
use crate::support::*;

fn import(text: &str) -> Value {
    json!({"type": "import", "text": text})
}

/// Imports a file of one game or round, and returns what became of that.
fn import_one(engine: &mut Peer, text: &str) -> Value {
    engine.call(import(text))["games"][0].clone()
}

/// Opens an imported game, and returns its number.
fn open(engine: &mut Peer, game: &Value) -> u64 {
    assert_eq!(game["error"], json!(null));
    integer(&engine.call(json!({"type": "open_replay", "replay": game["replay"]}))["game"]) as u64
}

fn seek(engine: &mut Peer, game: u64, position_ms: u64) -> Value {
    engine.call(json!({"type": "playback", "game": game, "position_ms": position_ms}));
    engine.state_of(game).clone()
}

#[test]
fn a_round_in_either_layout_becomes_a_replay_with_its_times_keys_and_garbage() {
    let [ann, bob] = duel();
    for text in [ttrm(&[&[bob.clone(), ann.clone()]]), old_ttrm(&[ann, bob])] {
        let home = Home::new();
        let mut engine = home.engine();
        let round = import_one(&mut engine, &text);
        assert_eq!(round["players"], json!(["ann", "bob"]));
        assert!(string(&round["replay"]).starts_with("20260304-050607-tetrio-versus-"));
        let game = open(&mut engine, &round);

        // The key goes down in frame 10.5, and has charged six frames later.
        assert_eq!(seek(&mut engine, game, 260)["piece"]["x"], 3);
        let at_wall = seek(&mut engine, game, 290);
        assert_eq!((&at_wall["piece"]["x"], &at_wall["playback"]["keys"][0]["held"]), (&json!(0), &json!(true)));
        // The first attack is ready in frame 50, which is one too late for the first piece.
        assert_eq!(seek(&mut engine, game, 900)["match"]["pending"], 2);

        let end = seek(&mut engine, game, 9000);
        assert_eq!((&end["outcome"], &end["board"]["0"]), (&json!("won"), &json!("GGGG.GGGGG")));
        assert_eq!(end["playback"]["verified"], true);
        assert_eq!(engine.state_of(game + 1)["reason"], "disconnect");

        let piped = home.run_json(&format!("minoline engine < replays/{}.jsonl", string(&round["replay"])));
        assert!(piped.iter().all(|message| message["type"] != "error"));
    }
}

#[test]
fn attacks_that_cross_on_the_way_cancel() {
    // In a field four wide, the I after the first hold is a perfect clear that attacks with ten.
    let narrow = json!({"boardwidth": 4, "no_szo": true});
    let [mut ann, mut bob] = duel().map(|game| game.with_options(narrow.clone()));
    ann.events = [tap(1, "hold"), tap(5, "hardDrop"), attack(10, 1, 12), tap(60, "hardDrop")].concat();
    (ann.figures, ann.board) = ([2, 1, 10], "..l. lll. .GGG .GGG");
    bob.board = "j... jjj.";

    let home = Home::new();
    assert_eq!(import_one(&mut home.engine(), &ttrm(&[&[ann, bob]]))["error"], json!(null));
}

#[test]
fn a_piece_falls_and_locks_by_itself_in_the_right_frame() {
    // At a row a frame the O is on the floor after 21 frames, and then it has just over 30 to rest.
    let [_, mut game] = duel().map(|game| game.with_options(json!({"g": 1})));
    game.events = tap(60, "chat");

    let home = Home::new();
    let mut engine = home.engine();
    let imported = import_one(&mut engine, &ttr(&game));
    let game = open(&mut engine, &imported);
    assert_eq!([850, 866].map(|ms| seek(&mut engine, game, ms)["pieces"].clone()), [0, 1]);
}

#[test]
fn a_round_that_cannot_be_reproduced_is_refused_with_its_cause_and_the_others_are_taken() {
    let with_options = |more: Value| duel().map(|game| game.with_options(more.clone())).to_vec();
    let with_ann = |change: fn(&mut TetrioGame)| {
        let mut round = duel();
        change(&mut round[0]);
        round.to_vec()
    };
    let rounds = [
        (with_ann(|ann| ann.figures[0] = 4), "ann has 3 pieces, not 4"),
        (with_ann(|ann| ann.figures[1] = 1), "0 lines, not 1"),
        (with_ann(|ann| ann.figures[2] = 2), "0 attack, not 2"),
        (with_ann(|ann| ann.board = "oo........"), "ann ends with another board"),
        (with_ann(|ann| ann.options["seed"] = 2.into()), "different rules or pieces"),
        (with_ann(|ann| ann.events.extend(tap(1 << 50, "hold"))), "too long"),
        (with_options(json!({"zenith": true})), "Quick Play"),
        (with_options(json!({"boardwidth": 12})), "12 wide"),
        (with_options(json!({"messiness_center": true})), "keep to the middle"),
        (with_options(json!({"garbagefavor": 30})), "favour some columns"),
        (with_options(json!({"garbageentry": "continuous"})), "`continuous`"),
        (with_options(json!({"kickset": "\x1b[2J"})), "`?[2J`"),
        ([duel(), duel()].concat(), "4 players"),
    ];
    let good = duel();
    let mut all: Vec<&[TetrioGame]> = rounds.iter().map(|(round, _)| round.as_slice()).collect();
    all.push(&good);

    let home = Home::new();
    let reply = home.engine().call(import(&ttrm(&all)));
    for (game, (_, cause)) in list(&reply["games"]).iter().zip(&rounds) {
        assert_has(string(&game["error"]), cause);
    }
    assert_eq!(home.list("replays"), [format!("{}.jsonl", string(&reply["games"][rounds.len()]["replay"]))]);
}

#[test]
fn a_file_that_is_cut_foreign_or_too_large_gets_its_cause() {
    let whole = two_rounds();
    let home = Home::new();
    let mut engine = home.engine();
    for (text, code, cause) in [
        (&whole[..whole.len() / 2], "bad_import", "cut short"),
        (&PACKED_JSTRIS[..80], "bad_import", "cut short"),
        (r#"{"ts":"2026-03-04T05:06:07Z","replay":{"rounds":7}}"#, "bad_import", "damaged"),
        ("", "unknown_format", "empty"),
        ("<!doctype html>", "unknown_format", "no replay of TETR.IO or Jstris"),
        (r#"{"name":"package"}"#, "unknown_format", "none of their fields"),
        (&to_lines(&[replay_header("endless"), advance(1)]), "unknown_format", "Minoline's own"),
    ] {
        assert_has(&engine.refused(import(text), code), cause);
    }

    let part = with(import(&" ".repeat(1_000_000)), json!({"more": true}));
    for _ in 0..33 {
        engine.call(part.clone());
    }
    assert_has(&engine.refused(part, "limit"), "32 MiB");
    assert_eq!(import_one(&mut engine, &whole)["error"], json!(null));
}

#[test]
fn a_name_stays_text() {
    let mut round = duel();
    round[0].name = format!("\x1b]0;x\x07{}", "n".repeat(100));
    let home = Home::new();
    let imported = import_one(&mut home.engine(), &ttrm(&[&round]));
    assert_eq!(imported["players"][0], format!("?]0;x?{}...", "n".repeat(23)));
}

#[test]
fn imported_games_have_their_own_history_never_rank_and_are_not_added_twice() {
    let home = Home::new();
    let [_, solo] = duel();
    home.write("games/solo.TTR", format!("\u{feff}{}\r\n", ttr(&solo)));
    home.write("games/more/match.ttrm", two_rounds());
    home.write("games/notes.txt", "These are my games.");
    let imported_games = || home.run_json("minoline stats --json --games --source imported").len();

    let first = home.run_json("minoline import --json games");
    assert_eq!(
        first.iter().map(|line| string(&line["file"])).collect::<Vec<_>>(),
        ["games/more/match.ttrm", "games/more/match.ttrm", "games/solo.TTR"]
    );
    assert_eq!((imported_games(), home.games().len(), home.scores().len()), (5, 0, 0));

    home.run(&format!(
        "cd replays && mv {}.jsonl mine.jsonl && rm {}.jsonl",
        string(&first[0]["replay"]),
        string(&first[1]["replay"])
    ));
    let again = home.run_json("minoline import --json games");
    assert_eq!((&again[0]["replay"], &again[1]["replay"]), (&json!("mine"), &first[1]["replay"]));
    assert_eq!((imported_games(), home.list("replays").len()), (5, 3));

    home.run("rm records.sqlite");
    assert_eq!((imported_games(), home.games().len(), home.scores().len()), (5, 0, 0));
}

#[test]
fn the_command_goes_on_after_a_bad_file_and_fails_at_the_end() {
    let home = Home::new();
    home.write("good.ttrm", two_rounds());
    home.write("cut.ttrm", &two_rounds()[..200]);
    let errors = home.fail("minoline import cut.ttrm missing.ttr good.ttrm > out");
    for part in ["cut.ttrm: the file is cut short", "missing.ttr: No such file", "2 games or files were not"] {
        assert_has(&errors, part);
    }
    assert_has(&home.read("out"), "good.ttrm: 2 games imported");
    assert_has(&home.fail("minoline review cut.ttrm"), "cut short");
}

#[test]
fn a_data_set_has_each_game_once_and_fails_after_the_rest_if_it_lacks_one() {
    let home = Home::new();
    home.write("good.ttrm", two_rounds());
    let whole = home.run("minoline dataset good.ttrm");
    assert_eq!(home.run("minoline dataset good.ttrm ./good.ttrm"), whole);
    home.write("cut.ttrm", &two_rounds()[..200]);
    assert_has(&home.fail("minoline dataset cut.ttrm missing.ttrm good.ttrm > out"), "lacks 2 games");
    assert_eq!(home.read("out").trim_end(), whole.trim_end());
    let once = home.run("minoline dataset replays/$(ls replays | head -1)");
    assert_eq!(home.run("f=replays/$(ls replays | head -1); minoline dataset $f ./$f"), once);
    assert_has(&home.run("minoline dataset --player nobody 2>&1"), "no finished game fits");

    home.run("sed -i '3s/.*/damaged/' replays/$(ls replays | head -1)");
    assert_has(&home.fail("minoline dataset good.ttrm > out"), "lacks 1 game");
    assert!((2..whole.lines().count()).contains(&home.read("out").lines().count()));
}

#[test]
fn imported_games_are_found_by_their_players_name_in_any_case() {
    let home = Home::new();
    home.write("good.ttrm", two_rounds().replace("bob", "Émile"));
    home.run("minoline import good.ttrm");
    assert_eq!(home.run_json("minoline stats --json --games --source imported --player éMILE").len(), 2);
}

#[test]
fn the_players_name_is_remembered_and_chooses_their_side_and_their_handling() {
    let home = Home::new();
    home.write("match.ttrm", two_rounds());
    assert_has(&home.run("minoline review match.ttrm"), "ann: ");
    assert_has(&home.fail("minoline import match.ttrm --player eve"), "expected one of ann, bob");

    home.run("minoline import match.ttrm --player BOB --handling");
    assert_has(&home.run("minoline review match.ttrm --round 2"), "bob: ");
    assert_has(&home.fail("minoline review match.ttrm --round 3"), "no round 3");
    for setting in ["name = \"bob\"", "das_ms = 100", "arr_ms = 0", "soft_drop_factor = 0"] {
        assert_has(&home.read("config.toml"), setting);
    }
}

#[test]
fn a_round_is_known_with_its_seats_swapped_and_another_of_the_same_seed_and_length_is_not() {
    let home = Home::new();
    let mut engine = home.engine();
    let [ann, bob] = duel();
    import_one(&mut engine, &ttrm(&[&[ann.clone(), bob.clone()]]));
    assert_eq!(import_one(&mut engine, &ttrm(&[&[bob.clone(), ann.clone()]]))["known"], true);

    let mut earlier = bob;
    earlier.events[0]["frame"] = json!(20);
    assert_eq!(import_one(&mut engine, &ttrm(&[&[ann, earlier]]))["known"], json!(null));
}

#[test]
fn a_game_is_taken_over_in_practice_or_against_the_garbage_that_came() {
    let home = Home::new();
    let mut engine = home.engine();
    let round = import_one(&mut engine, &ttrm(&[&duel()]));
    let replay = open(&mut engine, &round);
    seek(&mut engine, replay, 100);
    let fork = |fields| with(json!({"type": "fork", "game": replay}), fields);
    engine.refused(fork(json!({"garbage": true, "practice": true})), "not_allowed");
    assert_eq!(engine.call(fork(json!({"practice": true})))["state"]["editable"], true);

    // A save has the attacks to come too.
    let copy = engine.call(fork(json!({"garbage": true})))["game"].clone();
    let save = engine.call(json!({"type": "save", "game": copy}))["save"].clone();
    let mut other = home.engine();
    other.call(json!({"type": "load", "save": save}));
    assert_eq!(other.state()["goal"]["outlast_ms"], 1684);

    other.call(advance(1000));
    assert_eq!(other.state()["pending"], 2);
    assert!(integer(&other.state()["piece"]["y"]) < 20, "the piece does not fall");
    other.call(input("hard_drop"));
    other.call(advance(1000));
    other.call(input("hard_drop"));
    let state = other.state();
    assert_eq!((&state["board"]["0"], &state["board"]["1"]), (&json!("GGGG.GGGGG"), &json!(".GGGGGGGGG")));
    assert_eq!(state["outcome"], "goal");
}

#[test]
fn a_match_that_was_played_here_can_be_taken_over_against_its_garbage_too() {
    let home = Home::new();
    let mut engine = home.engine();
    let board: Value = (0..4).map(|row| (row.to_string(), json!("GGGGGGGGG."))).collect();
    let setup = json!({"board": board, "queue": "I"});
    engine.call(json!({"type": "new_match", "opponent": "bob", "seed": 1, "record": true, "setup": setup}));
    engine.call(advance(300));
    engine.call(inputs(&["rotate_cw", "right", "right", "right", "right", "hard_drop"]));
    engine.call(command("forfeit"));

    let second_seat = integer(&engine.call(json!({"type": "open_replay", "newest": true}))["game"]) + 1;
    let copy = integer(&engine.call(json!({"type": "fork", "game": second_seat, "garbage": true}))["game"]) as u64;
    for (ms, pending) in [(299, json!(null)), (1, json!(10))] {
        engine.call(with(advance(ms), json!({"game": copy})));
        assert_eq!(engine.state_of(copy)["pending"], pending);
    }
}

#[test]
fn only_a_traced_game_takes_a_trace_and_no_stranger_can_be_led_into_one() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(command("new_game"));
    engine.refused(json!({"type": "trace", "end": "goal"}), "not_allowed");
    engine.refused(json!({"type": "new_match", "traced": true}), "bad_command");

    engine.call(new_game(json!({"traced": true, "record": true, "clock": "realtime", "mode": "sprint"})));
    engine.refused(json!({"type": "trace", "fall": 1, "shift": 1}), "bad_command");
    engine.refused(json!({"type": "trace", "rise": {"lines": 1, "hole": 10}}), "bad_command");
    engine.refused(json!({"type": "trace", "attack": {"lines": 1}}), "not_allowed");
    engine.call(input("hard_drop"));
    engine.call(json!({"type": "trace", "end": "goal"}));
    assert_eq!((home.scores().len(), home.games().len()), (0, 0));
}

#[test]
fn a_traced_match_can_be_saved_with_garbage_that_nobody_sent() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "traced": true, "opponent": "bob"}));
    engine.call(json!({"type": "trace", "attack": {"lines": 3, "delay_ms": 5000}}));
    engine.call(json!({"type": "trace", "rise": {"lines": 2}}));
    let save = engine.call(command("save"))["save"].take();
    assert_eq!(engine.call(json!({"type": "load", "save": save}))["state"]["match"]["pending"], 3);
}

#[test]
fn a_game_for_one_player_keeps_the_options_that_its_mode_lacks() {
    let [_, bob] = duel();
    let options = json!({
        "objective_type": "timed", "objective_time": 120_000, "levels": true, "levelspeed": 0.42,
        "spinbonuses": "all-mini+", "garbagemultiplier": 2, "gincrease": 0.01,
    });
    let home = Home::new();
    let game = import_one(&mut home.engine(), &ttr(&bob.with_options(options)));
    let first_line = &home.read_json_lines(&format!("replays/{}.jsonl", string(&game["replay"])))[0];
    let overrides = &first_line["overrides"];
    assert_eq!((&first_line["mode"], &overrides["spins"]), (&json!("blitz"), &json!("all_mini_plus")));
    assert_eq!((&overrides["multiplier"], &overrides["gravity_per_minute"]), (&json!(2.0), &json!(36.0)));
}

const PC_MODE: u32 = 8 << 16;
const SPRINT_OF_20: u32 = 2;

#[test]
fn a_jstris_race_is_taken_if_its_moves_reach_its_goal() {
    let home = Home::new();
    let mut engine = home.engine();
    let packed =
        engine.call(with(import(&format!("{PACKED_JSTRIS}\r\n")), json!({"player": "ann"})))["games"][0].clone();
    assert_eq!((&packed["players"], &packed["results"][0]["pieces"]), (&json!(["ann"]), &json!(1)));

    // The bot plays the pieces of that seed, and its keys become the file's actions.
    let replay = open(&mut engine, &packed);
    let save = engine.call(json!({"type": "save", "game": replay}))["save"].clone();
    let mut player = home.engine();
    player.call(json!({"type": "load", "save": save}));
    let mut bot = Bot::new(&home, 2);
    let mut actions = Vec::new();
    while integer(&player.state()["lines"]) < 20 {
        let path = bot.path(&mut player);
        for action in &path {
            let known = [
                "left",
                "right",
                "",
                "",
                "rotate_ccw",
                "rotate_cw",
                "rotate_180",
                "hard_drop",
                "",
                "soft_drop",
                "hold",
            ];
            actions.push(known.iter().position(|name| action == name).unwrap() as u16);
        }
        player.call(json!({"type": "input", "actions": path}));
    }

    let unfinished = import_one(&mut engine, &jstris(SPRINT_OF_20, &actions[..actions.len() - 1]));
    assert_has(string(&unfinished["error"]), "do not reach its goal");
    assert_has(string(&import_one(&mut engine, &jstris(5 << 16, &actions))["error"]), "this mode of Jstris");

    let sprint = import_one(&mut Home::new().engine(), &jstris(SPRINT_OF_20, &actions));
    assert_eq!(sprint["results"][0]["outcome"], "goal");
    assert_eq!(sprint["results"][0]["time_ms"], 100 * actions.len());
    assert_eq!(import_one(&mut engine, &jstris(PC_MODE, &[7]))["known"], true);
}

#[test]
fn a_jstris_game_is_refused_if_it_misses_its_perfect_clears_or_has_too_many_moves() {
    let home = Home::new();
    let mut engine = home.engine();
    let in_three_piles = [2, 7, 3, 7, 7].repeat(6);
    assert_has(string(&import_one(&mut engine, &jstris(PC_MODE, &in_three_piles))["error"]), "perfect clears");
    assert_has(string(&import_one(&mut engine, &jstris(PC_MODE, &vec![1; 200_001]))["error"]), "too long");
}
