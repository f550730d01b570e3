//! Tests that the shell gets none of the terminal's answers, and that the game gets its modes back.

use rustix::process::Signal;

use crate::support::*;

const LAST_QUESTION: &str = "\x1b[c";
const ANSWERS: &str = "\x1b[?15u\x1b]11;rgb:00/00/00\x1b\\\x1b[?62c";

#[test]
fn a_wrong_flag_leaves_the_terminal_alone() {
    for (arguments, cause) in [
        ("play --rules nope", "unknown rules `nope`; expected one of modern,"),
        ("play --mode nope", "unknown mode `nope`"),
        ("play --rules classic --level 30", "`level` is 30; expected 0 to 29"),
        ("play --rules classic --mode 20g", "only `modern` can play the mode `20g`"),
        ("play --mode dig --length 20", "`dig` has no lengths"),
        ("play --mode sprint --length 18", "expected one of 20, 40, 100"),
        ("versus --rules classic", "only `modern` or `jetris` or `gerbtris`"),
        ("versus --friend --rules nope", "unknown rules `nope`"),
    ] {
        let home = Home::new();
        let mut pty = home.terminal(&format!("exec minoline {arguments}"));

        assert_eq!(pty.end().code(), Some(1));

        assert!(!pty.see(cause).has_written("\x1b"));
    }
}

#[test]
fn what_the_terminal_still_sends_is_read_before_leaving() {
    let home = Home::new();
    let mut pty = home.terminal("minoline; echo in the shell; read -r line; echo \"it got <$line>\"");
    pty.see("Play").keys(ANSWERS).keys(&kitty::press('q'));

    pty.until(|pty| String::from_utf8_lossy(pty.output()).matches(LAST_QUESTION).count() == 2);
    pty.keys(&format!("{}\x1b[?62c", kitty::release('q')));

    pty.see("in the shell").keys("ls\n").see("it got <ls>");
}

#[test]
fn after_a_stop_that_cannot_be_caught_fg_brings_raw_mode_back() {
    let home = Home::new();
    // An interactive shell sets its own modes when a job stops, as `stty` does here.
    let client = "sh -c 'echo $$ > pid; exec minoline play'";
    let mut pty = home.terminal(&format!("set -m; {client}; stty sane; echo in the shell; read -r _; fg"));
    pty.see("NEXT");

    signal(home.read("pid").trim().parse().unwrap(), Signal::STOP);
    pty.until(|pty| pty.has_written("in the shell")).keys("\n");

    pty.see("PAUSED").quit();
}
