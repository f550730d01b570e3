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
    assert_eq!(home.engine().call(command("lessons"))["lessons"][0]["solved"], 0);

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

#[test]
fn retry_deals_the_same_pieces_and_the_other_tools_say_why_not() {
    let home = Home::new();
    home.write("own.toml", "[goal]\nlines = 4\n[overrides]\ngravity = false");
    for (flag, ending) in [("--lesson tki", "t same pieces"), ("--game own.toml", "v replay")] {
        let mut pty = home.play(flag);
        let deal = || {
            let watcher = home.watch_player();
            ["seed", "next", "goal", "pieces"].map(|field| watcher.state()[field].clone())
        };
        let first_deal = deal();
        pty.keys("e").see("has an editor").keys("o").see("has a solver").keys("n").see("deals anew");

        let mut watcher = home.watch_player();
        pty.keys("c");
        watcher.await_state(|state| state["hold"].is_string());
        pty.see("Space drop").keys("e").see("has an editor");
        pty.keys("t").see("Space drop").keys("e").see("has an editor");
        assert_eq!(deal(), first_deal);

        pty.top_out().see(ending).keys("g").see("has a solver").keys("t").see("Space drop");
        assert_eq!(deal(), first_deal);
        pty.quit();
    }
}
