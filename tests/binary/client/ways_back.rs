//! Tests that leaving a screen leads where its words say.

use crate::support::key::{ENTER, HOME};
use crate::support::*;

const MAIN_MENU: &str = "High scores Settings";

fn take_over_and_choose_main_menu(viewer: &mut Pty) {
    viewer.see("take over").keys(&format!("{HOME}.t")).see("u undo");
    viewer.keys("p").choose("Main menu").see(MAIN_MENU);
}

#[test]
fn main_menu_after_a_take_over_is_the_main_menu() {
    let home = Home::new();
    finished_game(&home);

    let mut from_scores = home.terminal("exec minoline");
    from_scores.choose("High scores").see("1 player").keys(ENTER);
    take_over_and_choose_main_menu(&mut from_scores);

    take_over_and_choose_main_menu(&mut home.terminal("exec minoline replay"));

    let mut from_results = home.play("");
    from_results.top_out().see("v replay").keys("v");
    take_over_and_choose_main_menu(&mut from_results);
}

#[test]
fn main_menu_in_a_match_is_the_main_menu() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.choose("Versus").choose("Play the bot").see("NEXT");

    pty.keys("p").choose("Main menu").see(MAIN_MENU);
}

#[test]
fn undo_leads_from_the_results_of_practice_back_into_the_game() {
    let home = Home::new();
    finished_game(&home);
    let mut taken_over = home.terminal("exec minoline replay");
    taken_over.see("take over").keys(&format!("{HOME}.t")).see("u undo");

    for mut pty in [taken_over, home.play("--mode practice")] {
        pty.top_out().see("u undo Enter again").keys("u").see("Space drop");
    }
}
