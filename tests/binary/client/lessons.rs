//! Tests of the lessons as a player takes them.

use crate::support::key::{DOWN, ENTER, ESCAPE, LEFT, TAB};
use crate::support::*;

fn tuck(pty: &mut Pty) -> &mut Pty {
    pty.see("NEXT").keys(&DOWN.repeat(21)).keys(LEFT).keys(" ").keys("x ")
}

#[test]
fn a_puzzle_is_failed_undone_shown_solved_and_remembered() {
    let home = Home::new();
    home.write("config.toml", "[handling]\ndrop_gap_ms = 0\n");
    let mut pty = home.terminal("exec minoline");

    pty.choose("Lessons").see("0 of 40 solved").see("slide it").keys(ENTER).see("NEXT");
    pty.keys(" x ").see("Enter try again").keys("u").see("NEXT").keys(" ").see("Tab show the answer");
    tuck(pty.keys(TAB)).see("Enter now without help");
    assert!(!home.path("progress.jsonl").exists());

    tuck(pty.keys(ENTER)).see("Enter next lesson").keys(ENTER).see("NEXT");
    assert_eq!(home.watch_player().state()["title"], "Under the ledge");
    pty.keys("p").choose("Main menu").see("1 of 40 solved").see("A first tuck ●").keys(ESCAPE).see("Versus").quit();
}

#[test]
fn an_outline_comes_from_a_flag_or_a_paste() {
    let home = Home::new();
    home.write("square.txt", "....OO....\r\n....OO....\r\n");
    for (flag, title) in [("--outline square.txt", "Your outline"), ("--lesson TKI", "TKI")] {
        let mut pty = home.play(flag);
        assert_eq!(home.watch_player().state()["title"], title);
        pty.quit();
    }
    assert_has(&home.terminal("exec minoline play --lesson nope").see("unknown lesson").text(), "first-tuck");

    let mut pty = home.terminal("exec minoline");
    pty.choose("Lessons").see("Paste a fumen").keys("\x1b[200~v115@vh\x1b[201~").see("cut");
    pty.keys(ENTER).see("LESSONS").keys("\x1b[200~IIII......\x1b[201~").see("NEXT");
    assert_eq!(home.watch_player().state()["title"], "Your outline");
}
