//! Tests of matches that are played to a number of wins.

use crate::support::key::{ENTER, ESCAPE, LEFT, TAB};
use crate::support::*;

#[test]
fn rounds_follow_by_themselves_and_the_series_ends_on_both_players_figures() {
    let home = Home::new();
    home.write("config.toml", "[game]\ncountdown = false\n");
    let mut pty = home.terminal("exec minoline versus --first-to 2 --level 1");

    pty.see("NEXT").top_out().see("tester 0 : 1 Bot 1, first to 2");
    pty.see_no("next round").keys("x").top_out().see("tester 0 : 2 Bot 1");
    pty.see("D E F E A T").see("First to 2").see("tester Bot 1").see("0 Quads 0");

    let watcher = home.watch_player();
    let pieces = &watcher.state()["match"]["totals"]["pieces"];
    pty.see(&format!("▆ {pieces} Pieces"));

    pty.keys(TAB).see("tester 0 : 2 Bot 1").keys(TAB).see("Enter new series");
    pty.keys(ENTER).see("NEXT").keys("x").top_out().see("tester 0 : 1 Bot 1");
}

#[test]
fn the_pause_key_makes_the_next_round_wait() {
    let home = Home::new();
    home.write("config.toml", "[game]\ncountdown = false\n");
    let mut pty = home.terminal("exec minoline versus --level 1");

    pty.see("NEXT").top_out().see("p wait").keys("p").see("Enter next round c review v replay");

    pty.keys(ENTER).see_no("GAME OVER");
}

#[test]
fn a_series_against_a_bot_is_given_up_only_on_purpose() {
    let home = Home::new();
    home.write("config.toml", "[game]\ncountdown = false\n");
    let mut pty = home.terminal("exec minoline versus --first-to 2 --level 1");

    pty.see("NEXT").keys("r").see("Press r again to give up the round");
    pty.top_out().see("p wait").keys("p").see("Enter next round c review v replay");
    pty.keys(ESCAPE).see("Press Esc again to leave the match");
    pty.keys(ENTER).see_no("GAME OVER").keys("q").see("Press q again to leave the match");

    let mut spectator = home.terminal("exec minoline watch");
    spectator.see("NEXT");
    pty.top_out();
    spectator.see("Bot 1 wins the series 2:0");
}

#[test]
fn the_menu_sets_the_length_and_the_hosts_counts() {
    let home = Home::new();
    let mut host = home.terminal("USER=host exec minoline");
    host.choose("Versus").select("First to").see("‹ 3 ›").keys(&LEFT.repeat(3)).see("‹ 1 ›");
    assert_has(&home.read("config.toml"), "first_to = 1");
    host.choose("Play a friend").see("Waiting for an opponent");

    let mut guest = home.terminal("USER=guest exec minoline versus --friend --first-to 7");
    let mut watcher = home.connect();
    watcher.watch(1);
    watcher.await_state(|state| state["piece"].is_object());
    guest.see("guest").top_out().see("guest 0 : 1 host, first to 1").keys(ENTER).see("D E F E A T");

    host.see("V I C T O R Y").keys(ESCAPE).see("Play the bot");
    guest.see("Its host has left").see("Attack a minute");
}

#[test]
fn a_guest_on_another_machine_keeps_the_boards_when_the_host_leaves() {
    let home = Home::new();
    let mut host = home.terminal("USER=host exec minoline versus --friend");
    host.see("Waiting for an opponent");
    let mut guest = home.terminal("USER=guest exec minoline versus --engine 'minoline connect'");
    guest.see("NEXT");

    host.hang_up();

    guest.see("The connection to the host has ended").see("NEXT").quit();
}

#[test]
fn a_length_out_of_range_is_refused() {
    assert_has(&Home::new().fail("minoline versus --first-to 0"), "1..=99");
}
