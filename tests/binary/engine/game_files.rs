//! Tests of game files, of the user's folder of them, and of a game's description.

use serde_json::{Value, json};

use crate::support::*;

fn read_game(text: &str) -> Value {
    json!({"type": "read_game", "text": text})
}

fn start(engine: &mut Peer, mut options: Value) {
    options["type"] = json!("new_game");
    engine.call(options);
}

#[test]
fn what_new_game_would_refuse_gets_its_line() {
    let home = Home::new();
    let mut engine = home.engine();
    for (text, line, cause) in [
        ("title = 'a'\nrules = 'modren'", 2, "unknown rules `modren`"),
        ("level = 40\nrules = 'classic'\nseed = 1", 1, "`level` is 40"),
        ("seed = 1\nrelaxed = true\nlevel = 2", 2, "`relaxed`"),
        ("seed = 1\ntitle = \"\\u001b[2J\"\nlevel = 2", 2, "title"),
        ("mode = 'sprint'\nlength = 30\nlevel = 2", 2, "20, 40, 100"),
        ("[goal]\nlines = 0\n[setup]\nqueue = 'T'", 2, "`lines`"),
        ("[overrides]\nwidth = 3\nheight = 9", 2, "4 to 10"),
        ("rules = 'classic'\n[goal]\nspin = 't_spin_mini'\n[setup]\nqueue = 'T'", 3, "classic"),
        ("[overrides]\nghost = true\npreviews = 29\nhold = true", 3, "0 to 28"),
        ("[setup]\nhold = 'T'\nqueue = 'I'\n[overrides]\nhold = false", 2, "`hold`"),
        ("[setup]\nqueue = 'TQ'\nhold = 'T'", 2, "IOTJLSZ"),
        ("[setup]\nboard = 'GG..'\nqueue = 'T'", 2, "4 cells"),
        ("mode = 'combo'\n[overrides]\nwidth = 6", 3, "`width` is 6; expected 4, since `combo` starts"),
        ("[setup]\nboard = 'GGGG....GG GG.'", 2, "row 2 of this line has 3 cells"),
        (&format!("[setup]\nboard = '{}'", "GGGGGGGGG. ".repeat(23)), 2, "23 rows in a field 20 high"),
        (
            &format!("countdown_ms = 9\n[setup]\nboard = '{}'\n[overrides]\nheight = 4", "...G...... ".repeat(8)),
            3,
            "leaves the first piece no room",
        ),
        ("[setup]\n\nboard = 'v115@9gF8'", 3, "fumen"),
    ] {
        let message = engine.refused(read_game(text), "bad_game");
        assert_has(&message, &format!("game file line {line}: "));
        assert_has(&message, cause);
        assert!(!message.contains('\x1b'));
    }
    assert_has(&engine.refused(read_game(&"#".repeat(1 << 19)), "bad_game"), "64 KiB");

    // A tower beside the place where pieces appear is no mistake.
    engine.call(read_game(&format!("[setup]\nboard = '{}'", "G......... ".repeat(23))));
}

#[test]
fn a_fumen_gives_the_board_and_whatever_pieces_the_file_leaves_open() {
    let home = Home::new();
    let mut engine = home.engine();
    let board = json!({"0": "IIII..GGGG"});
    start(&mut engine, json!({"setup": {"board": board, "queue": "TOS", "hold": "L"}}));
    let fumen = engine.call(command("encode_fumen"))["text"].clone();

    let reply = engine.call(read_game(&format!("[setup]\nhold = 'z'\nboard = {fumen}")));
    start(&mut engine, reply["options"].clone());
    assert_eq!(engine.state()["board"], board);
    assert_eq!(engine.state()["piece"]["type"], "T");
    assert_eq!(engine.state()["hold"], "Z");
}

#[test]
fn a_broken_file_in_the_folder_is_listed_and_hides_no_other() {
    let home = Home::new();
    home.write("games/a.toml", "seed = 1\nlevle = 3");
    home.write("games/B.TOML", "level = 3");
    home.write("games/huge.toml", "#".repeat(1 << 20));
    home.write("games/latin.toml", b"\n# caf\xe9");
    home.write("games/notes.txt", "");
    home.write("games/.#a.toml", "");
    home.run("mkfifo games/pipe.toml");

    let catalog = home.engine().call(command("catalog"));
    let games = list(&catalog["games"]);
    assert_eq!(games.iter().map(|game| string(&game["name"])).collect::<Vec<_>>(), ["a", "B", "huge", "latin", "pipe"]);
    assert_eq!(games[0]["error"], "line 2: unknown key `levle`; did you mean `level`?");
    assert_eq!(games[1], json!({"name": "B", "options": {"level": 3}}));
    assert_has(string(&games[2]["error"]), "64 KiB");
    assert_has(string(&games[3]["error"]), "line 2: this is not UTF-8");
    assert_has(string(&games[4]["error"]), "not a regular file");
}

#[test]
fn a_crowded_folder_or_none_that_can_be_listed_gets_a_warning() {
    let home = Home::new();
    let mut engine = home.engine();
    home.write("games", "");
    assert_has(string(&engine.call(command("catalog"))["warning"]), "cannot list");

    home.run("rm games");
    for number in 0..201 {
        home.write(&format!("games/{number}.toml"), "level = 2");
    }
    let catalog = engine.call(command("catalog"));
    assert_eq!(list(&catalog["games"]).len(), 200);
    assert_has(string(&catalog["warning"]), "201");
}

#[test]
fn a_game_tells_its_description_even_when_it_is_continued() {
    let home = Home::new();
    let mut engine = home.engine();
    let setup = json!({"queue": "TI"});
    start(&mut engine, json!({"setup": setup, "player": "ann", "clock": "realtime", "record": true}));
    assert_eq!(engine.call(command("describe"))["options"], json!({"setup": setup}));

    let copy = engine.call(command("fork"))["game"].clone();
    engine.refused(json!({"type": "describe", "game": copy}), "not_allowed");

    engine.call(input("hard_drop"));
    engine.call(command("close"));
    continue_unfinished(&mut engine);
    let expected = json!({"rules": "modern", "mode": "endless", "level": 1, "steady_level": false, "relaxed": false, "setup": setup});
    assert_eq!(engine.call(command("describe"))["options"], expected);
}
