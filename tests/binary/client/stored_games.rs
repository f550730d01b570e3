//! Tests of the menu's Continue, and of the replay viewer.

use rustix::process::Signal;

use crate::support::key::{BACKSPACE, ENTER, HOME, SPACE};
use crate::support::*;

#[derive(Debug)]
enum Ending {
    Quit,
    KillTheClient,
    KillTheEngine,
    CloseTheTerminal,
}

#[test]
fn however_a_client_ends_the_next_start_offers_continue() {
    for ending in [Ending::Quit, Ending::KillTheClient, Ending::KillTheEngine, Ending::CloseTheTerminal] {
        let home = Home::new();
        let mut pty = home.play("--seed 3");
        let mut watcher = home.watch_player();
        let engine = home.engine_pid();
        pty.keys(&SPACE.repeat(2));
        watcher.await_state(|state| state["pieces"] == 2);
        let score = watcher.state()["score"].to_string();
        pty.see_large(&score);

        match ending {
            Ending::Quit => pty.quit(),
            Ending::KillTheClient => signal(pty.pid(), Signal::KILL),
            Ending::KillTheEngine => signal(engine, Signal::KILL),
            Ending::CloseTheTerminal => assert!(pty.hang_up().success()),
        }
        wait_until_gone(engine);

        let mut next = home.terminal("exec minoline");
        next.see("Continue").keys(ENTER).see("PAUSED").see(&format!("Score {score} "));

        // The game is now in use, so a third client does not offer it.
        let menu = home.terminal("exec minoline").see("Quit").text();
        assert!(!menu.contains("Continue"), "{ending:?}");
    }
}

#[test]
fn a_damaged_game_hides_no_other_and_a_game_can_be_given_up() {
    let home = Home::new();
    home.write("replays/a.jsonl", format!("{}\n", replay_header("dig")));
    home.write("replays/b.jsonl", format!("{}\noops\n{}\n", replay_header("ultra"), input("left")));

    let mut pty = home.terminal("exec minoline");
    pty.see("Continue ultra").keys(ENTER).see("replay line 2");
    pty.keys(ENTER).see("Continue dig");
    pty.keys(BACKSPACE).see("again to give it up").keys(BACKSPACE).see("› Play");
    assert_has(&home.read("replays/a.jsonl"), "\"outcome\":\"forfeit\"");
}

fn shows_a_held_piece(pty: &Pty) -> bool {
    let left_of_the_field: String = pty.row(3).chars().take(28).collect();
    left_of_the_field.contains(['#', '░'])
}

#[test]
fn the_viewer_seeks_steps_and_hands_over() {
    let home = Home::new();
    let game = finished_game(&home);
    let mut pty = home.terminal("exec minoline");
    pty.choose("High scores").see("1 player");
    pty.keys(ENTER).see("take over").see("GAME OVER");
    pty.keys("t").see("The game is over here");
    pty.keys(ENTER).see("take over");

    // The recorded game holds a piece between its first lock and its second.
    pty.keys(&format!("{HOME}..")).see("paused").until(shows_a_held_piece);

    pty.keys("t").see("practice").see("u undo");
    pty.top_out().see("GAME OVER").see("Singles");
    let scores = home.scores();
    assert_eq!(scores.len(), 1);
    assert_eq!(scores[0]["score"], game.last_state["score"]);
}
