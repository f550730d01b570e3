//! Tests of the menus that change settings, and of the config file that keeps them.

use crate::support::key::{ENTER, ESCAPE, LEFT, RIGHT};
use crate::support::*;

#[test]
fn the_menu_sets_up_the_game_and_remembers_it() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.select("Mode").keys(&RIGHT.repeat(2)).see("Sprint");
    pty.select("Rules").keys(LEFT).see("Classic").see("‹ 0 ›");
    pty.select("Level").keys(&RIGHT.repeat(2)).see("‹ 2 ›");
    pty.keys(ENTER).see("TO GO").see_large("40");

    let watcher = home.watch_player();
    assert_eq!(watcher.state()["rules"], "classic");
    assert_eq!(watcher.state()["mode"], "sprint");
    assert_eq!(watcher.state()["level"], 2);

    let expected = r#"version = 1

[game]
mode = "sprint"
rules = "classic"
level = 2
"#;
    assert_eq!(home.read("config.toml"), expected);
}

#[test]
fn gerbtris_has_its_own_keys() {
    let home = Home::new();
    let mut pty = home.play("--rules Gerbtris");
    let mut watcher = home.watch_player();

    // The keys are left twice, right, a turn, and down five times.
    pty.keys("zzx mmmmm");
    watcher.await_state(|state| integer(&state["piece"]["y"]) <= 13);
    assert_eq!(watcher.state()["piece"]["x"], 3);
    assert_eq!(watcher.state()["piece"]["orientation"], "east");

    pty.keys("p").choose("Keys").see("GERBTRIS KEYS");
    pty.keys(ENTER).keys("j").see("z, ←, j");
    let expected = r#"version = 1

[gerbtris_keys]
left = ["z", "left", "j"]
"#;
    assert_eq!(home.read("config.toml"), expected);
}

#[test]
fn a_key_is_rebound_with_its_conflict_shown_and_comments_kept() {
    let home = Home::new();
    home.write("config.toml", "# my settings\nname = \"me\" # short\n");
    let mut pty = home.terminal("exec minoline");

    pty.choose("Keys").choose("Hold").see("Press a key for Hold");
    pty.keys("X").see("x is already bound to Turn right");
    pty.keys(ENTER).see("Hold c, x");
    pty.keys(ESCAPE).choose("Settings");
    pty.choose("Handling").see("HANDLING").keys(LEFT).see("165 ms");

    let expected = r#"# my settings
name = "me" # short
version = 1

[keys]
rotate_cw = ["up"]
hold = ["c", "x"]

[handling]
das_ms = 165
"#;
    assert_eq!(home.read("config.toml"), expected);

    pty.keys(ESCAPE).see("SETTINGS").keys(ESCAPE).choose("Play").see("NEXT").keys("x");
    home.watch_player().await_state(|state| state["hold"].is_string());
}

#[test]
fn a_mistake_in_the_config_gets_its_line_and_the_file_is_left_alone() {
    let unknown_key = ("[keys]\nleft = [\"lfet\"]\n", "unknown key `lfet`");
    let unknown_rules = ("[game]\nrules = \"nes\"\n", "unknown rules `nes`");
    for (text, cause) in [unknown_key, unknown_rules] {
        let home = Home::new();
        home.write("config.toml", text);
        assert_has(&home.fail("minoline config"), &format!("line 2: {cause}"));

        let mut pty = home.terminal("exec minoline");
        pty.see("line 2:").see(cause).keys(ENTER);
        pty.choose("Settings").choose("Ghost").see("Ghost ‹ off ›").see("Not saved");
        assert_eq!(home.read("config.toml"), text);
    }
}
