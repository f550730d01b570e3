//! Tests of playing a game file, from the command line and from the menu.

use serde_json::json;

use crate::support::*;

const GAME: &str = "title = 'Two bars'\n[setup]\nqueue = 'II'\nboard = 'GG......GG'\n";

#[test]
fn a_mistake_is_printed_with_its_file_and_line() {
    let home = Home::new();
    home.write("mine.toml", GAME.replace("queue", "qeue"));
    assert_has(
        &home.fail("minoline play --game mine.toml"),
        "mine.toml:3: unknown key `qeue` in [setup]; did you mean",
    );
    assert_has(&home.fail("minoline play --game none.toml"), "cannot read none.toml");
    assert_has(&home.fail("yes | minoline play --game /dev/stdin"), "/dev/stdin:1: the file is larger");
}

#[test]
fn a_restart_plays_the_same_game_even_after_it_was_continued() {
    let home = Home::new();
    home.write("mine.toml", GAME);
    let mut pty = home.play("--game mine.toml");
    // A game is kept only if the client has heard of its first piece, which the pause proves.
    pty.keys(" p").see("PAUSED").keys("\x03").end();

    let mut pty = home.terminal("exec minoline");
    pty.see("Two bars").choose("Continue").choose("Restart");
    wait_until("the restart", || home.list("replays").len() == 2);
    assert_eq!(home.watch_player().state()["board"], json!({"0": "GG......GG"}));
}

#[test]
fn the_results_of_a_game_of_ones_own_leave_the_high_scores_out() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(ranked_game(1));
    engine.call(top_out());

    home.write("short.toml", "[goal]\npieces = 1");
    let mut pty = home.play("--game short.toml");
    pty.keys("p").see("short, modern").choose("Resume").see("NEXT");
    home.watch_player().await_state(|state| state["countdown_ms"].is_null());
    pty.keys(" ").see("Finesse faults");
    assert!(!pty.text().contains("Name"));
}

#[test]
fn the_menu_offers_the_folder_and_reads_a_mended_file_again() {
    let home = Home::new();
    home.write("games/a.toml", GAME);
    home.write("games/b.toml", "\nlevel = 'high'");
    let mut pty = home.terminal("exec minoline");
    pty.see("‹ Two bars ›").select("Your games").keys("l").see("‹ b ›").see("has a mistake");
    pty.keys("\r").see("b.toml cannot be played").see("line 2: `level`: expected a whole number");

    pty.keys("\r").see("‹ b ›");
    home.write("games/b.toml", "level = 7");
    pty.keys("\r").see("NEXT");
    assert_eq!(home.watch_player().state()["level"], 7);
}
