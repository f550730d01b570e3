//! The client, as a player uses it.

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

#[test]
fn a_whole_game_ends_with_its_score_highlighted_in_the_list() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.see("Play").keys("\r").see("Space drop").keys(&" ".repeat(30)).see("GAME OVER").see("1 tester");
    let score = home.scores()[0]["score"].to_string();
    assert_has(pty.text().lines().nth(pty.selected_row().unwrap()).unwrap(), &score);
    pty.keys("v").see("take over").keys("\x1b").see("Singles").keys("\r").see("SCORE").see("NEXT");
    let engine = home.engine_pid();
    assert!(pty.keys("q").end().success());
    wait_until_gone(engine);
    assert!(home.list("run").is_empty());
}

#[test]
fn the_game_is_centred_and_a_new_piece_is_wholly_visible() {
    let home = Home::new();
    let mut pty = home.play("--seed 0 --mode practice");
    let expected = "
                  tester           ##                                           
               ╭── HOLD ──╮  ┃ · · ·###### · · · ·┃  ╭── NEXT ──╮               ";
    pty.see("p pause");
    let text = pty.text();
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[2], expected.lines().nth(2).unwrap());
    assert_eq!(lines[1].trim(), "tester           ##");
    assert_eq!(lines[21].chars().skip(29).take(22).collect::<String>(), "┃ · · ·░░░░░░ · · · ·┃");
}

#[test]
fn a_move_redraws_only_its_cells() {
    let home = Home::new();
    let mut pty = home.play("--seed 0 --mode practice");
    let before = pty.see("p pause").output.len();
    pty.keys("\x1b[D").see("┃ · ·░░░░░░ · · · · ·┃");
    assert!(pty.output.len() - before <= 300, "{:?}", String::from_utf8_lossy(&pty.output[before..]));
}

#[test]
fn even_an_upright_i_moves_in_300_bytes() {
    let home = Home::new();
    let mut pty = home.play("--seed 15 --mode practice");
    let before = pty.keys("x").see("┃ · · · · ·░░ · · · ·┃").output.len();
    pty.keys("\x1b[D").until(|pty| pty.text().matches("┃ · · · ·░░ · · · · ·┃").count() == 4);
    assert!(pty.output.len() - before <= 300, "{}", pty.output.len() - before);
}

#[test]
fn a_pause_hides_the_board_and_a_restart_is_one_key() {
    let home = Home::new();
    let mut pty = home.play("");
    let mut spy = home.spy();
    pty.keys(" \x1b").see("› Resume");
    assert!(!pty.text().contains(['#', '░']));
    spy.await_state(|state| state["status"] == "paused");
    pty.keys("\r").see("NEXT").keys("r");
    spy.read_until(|message| message["type"] == "closed");
    assert_eq!(spy.state()["outcome"], "forfeit");
    pty.see("SCORE").until(|pty| !pty.text().lines().nth(21).unwrap().contains('#'));
}

#[test]
fn the_menu_sets_up_the_game_and_remembers_it() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.select("Mode").keys("\x1b[C\x1b[C").see("Sprint").select("Rules").keys("\x1b[D").see("Classic").see("‹ 0 ›");
    pty.select("Level").keys("\x1b[C\x1b[C").see("‹ 2 ›").keys("\r").see("0/40");
    let spy = home.spy();
    assert_eq!(json!(["rules", "mode", "level"].map(|field| &spy.state()[field])), json!(["classic", "sprint", 2]));
    assert_eq!(home.read("config.toml"), "version = 1\n\n[game]\nmode = \"sprint\"\nrules = \"classic\"\nlevel = 2\n");
}

#[test]
fn gerbtris_has_its_own_keys() {
    let home = Home::new();
    let mut pty = home.play("--rules Gerbtris");
    let mut spy = home.spy();
    pty.keys("zzx mmmmm");
    spy.await_state(|state| state["piece"]["y"].as_u64() <= Some(13));
    assert_eq!((&spy.state()["piece"]["x"], &spy.state()["piece"]["orientation"]), (&json!(3), &json!("east")));
    pty.keys("p").select("Keys").keys("\r").see("GERBTRIS KEYS").keys("\rb").see("z, ←, b");
    assert_eq!(home.read("config.toml"), "version = 1\n\n[gerbtris_keys]\nleft = [\"z\", \"left\", \"b\"]\n");
}

#[test]
fn a_key_is_rebound_with_its_conflict_shown_and_comments_kept() {
    let home = Home::new();
    home.write("config.toml", "# my settings\nname = \"me\" # short\n");
    let mut pty = home.terminal("exec minoline");
    pty.select("Keys").keys("\r").select("Hold").keys("\r").see("Press a key for Hold").keys("X");
    pty.see("x is already bound to Turn right").keys("\r").see("Hold c, x").keys("\x1b").select("Settings").keys("\r");
    pty.select("DAS").keys("\x1b[D").see("165 ms");
    let expected = "# my settings\nname = \"me\" # short\nversion = 1\n\n[keys]\nrotate_cw = [\"up\"]\nhold = [\"c\", \"x\"]\n\n[handling]\ndas_ms = 165\n";
    assert_eq!(home.read("config.toml"), expected);
    pty.keys("\x1b").select("Play").keys("\r").see("NEXT").keys("x");
    home.spy().await_state(|state| state["hold"].is_string());
}

#[test]
fn a_mistake_in_the_config_gets_its_line_and_the_file_is_left_alone() {
    for (text, cause) in
        [("[keys]\nleft = [\"lfet\"]\n", "unknown key `lfet`"), ("[game]\nrules = \"nes\"\n", "unknown rules `nes`")]
    {
        let home = Home::new();
        home.write("config.toml", text);
        assert_has(&home.fail("minoline config"), &format!("line 2: {cause}"));
        let mut pty = home.terminal("exec minoline");
        pty.see("line 2:")
            .see(cause)
            .keys("\r")
            .select("Settings")
            .keys("\r")
            .select("Ghost")
            .keys("\r")
            .see("Ghost ‹ off ›")
            .see("Not saved");
        assert_eq!(home.read("config.toml"), text);
    }
}

#[test]
fn the_settings_that_config_prints_are_a_valid_file() {
    let home = Home::new();
    home.write("config.toml", "key_preset = \"vim\"\n[colors]\nj = \"#0000FF\"\n[keys]\nhold = \"Tab\"\n");
    let printed = home.run("minoline config");
    home.write("config.toml", &printed);
    assert_eq!(home.run("minoline config"), printed);
    assert_has(&printed, "hold = [\"tab\"]");
}

#[test]
fn the_terminal_is_restored_and_no_engine_is_left() {
    for stop in [None, Some(Signal::TERM), Some(Signal::INT), Some(Signal::HUP)] {
        let home = Home::new();
        let mut pty = home.play("");
        let engine = home.engine_pid();
        match stop {
            Some(stop) => signal(pty.process.0.id(), stop),
            None => drop(pty.keys("\x03").text()),
        }
        assert!(pty.end().success());
        wait_until_gone(engine);
    }
}

#[test]
fn a_dead_or_a_foreign_engine_gets_a_plain_message() {
    let home = Home::new();
    let mut pty = home.play("");
    signal(home.engine_pid(), Signal::KILL);
    assert_eq!(pty.end().code(), Some(1));
    pty.see("minoline: the connection to the engine has ended");
    for (options, cause) in [
        ("--engine 'echo Welcome'", "it sent `Welcome`"),
        ("--socket nowhere", "cannot connect"),
        ("--level 500", "`level` is 500"),
    ] {
        let mut pty = home.terminal(&format!("exec minoline play {options}"));
        assert_eq!(pty.end().code(), Some(1));
        pty.see(cause);
    }
}

#[test]
fn a_player_whose_connection_drops_finds_the_game_again() {
    for remote in ["--socket run/serve.sock", "--engine 'minoline connect'"] {
        let home = Home::new();
        let _daemon = home.serve();
        let mut pty = home.play(&format!("--seed 0 --mode practice {remote}"));
        let mut watcher = home.connect();
        watcher.watch(1);
        pty.keys(" ").see("38");
        // A second client leaves the first one's game alone.
        assert!(home.play(remote).keys("q").end().success());
        signal(pty.process.0.id(), Signal::KILL);
        watcher.await_state(|state| state["status"] == "paused");
        // So does one that asks for another kind of game.
        assert!(home.play(&format!("--mode dig {remote}")).see("TO DIG").keys("q").end().success());
        let mut back = home.terminal(&format!("exec minoline play {remote}"));
        back.see("Score 38").keys("\r");
        watcher.await_state(|state| state["status"] == "playing");
        assert!(back.keys("q").end().success() && home.list("tickets").is_empty());
    }
}
