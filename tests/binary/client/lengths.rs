//! Tests of choosing a mode and its length.

use crate::support::*;

#[test]
fn the_menu_has_a_length_only_where_there_is_a_choice_and_remembers_it() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.select("Mode").see_no("Length").keys("ll").see("‹ 40 lines ›");
    pty.select("Length").keys("h").see("‹ 20 lines ›");
    pty.select("Mode").keys("l").see_no("Length").keys("ll").see("‹ 18 lines ›");
    pty.keys("hhh").see("‹ 20 lines ›");

    pty.choose("High scores").see("‹ Sprint 20 ›").keys("l").see("‹ Sprint 40 ›");
    pty.quit();
    assert_has(&home.read("config.toml"), "length = 20");

    let _pty = home.play("");
    assert_eq!(home.watch_player().state()["goal"]["lines"], 20);
}

#[test]
fn continue_and_restart_keep_the_length() {
    let home = Home::new();
    home.write("config.toml", "[game]\ncountdown = false");
    let mut pty = home.play("--mode sprint --length 100");
    // A game is kept only if the client has heard of its first piece, which the pause proves.
    pty.keys(" p").see("PAUSED").keys("\x03").end();

    let mut pty = home.terminal("exec minoline");
    pty.see("sprint 100, modern").choose("Continue").choose("Restart");
    wait_until("the restart", || home.list("replays").len() == 2);
    assert_eq!(home.watch_player().state()["length"], 100);
}

#[test]
fn what_a_rule_set_cannot_play_is_not_offered() {
    let home = Home::new();
    home.write("config.toml", "[game]\nrules = 'classic'\nmode = 'survival'");
    let mut pty = home.terminal("exec minoline");
    pty.select("Mode").keys("l").see("‹ Finesse ›");
}
