//! Puts text on the clipboard of the user's terminal, by OSC 52. No terminal says whether that has worked.

use std::env;
use std::process::{Command, Stdio};
use std::thread;

use crossterm::Command as _;
use crossterm::clipboard::CopyToClipboard;

use super::output;

/// GNU screen drops a longer string that it is asked to pass on.
const LONGEST_PART_FOR_SCREEN: usize = 76;

pub fn copy(text: &str) {
    let mut request = String::new();
    if CopyToClipboard::to_clipboard_from(text).write_ansi(&mut request).is_err() {
        return;
    }

    if env::var_os("TMUX").is_some() {
        ask_tmux(text);
    } else if env::var_os("STY").is_some() {
        request = through_screen(&request);
    }
    // A terminal that has hung up is noticed with the next frame.
    let _ = output::send(request.as_bytes());
}

/// As it is installed, tmux ignores the request from a program in a pane, but sends one itself when told to.
fn ask_tmux(text: &str) {
    let mut tmux = Command::new("tmux");
    tmux.args(["set-buffer", "-w", "--", text]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // The game must not wait for it.
    let _ = thread::Builder::new().spawn(move || tmux.status());
}

/// Screen hands the contents of a device control string on. The usual terminator would end that, so a bell stands in.
fn through_screen(request: &str) -> String {
    let mut wrapped = String::new();
    for part in request.replace("\x1b\\", "\x07").as_bytes().chunks(LONGEST_PART_FOR_SCREEN) {
        wrapped += &format!("\x1bP{}\x1b\\", String::from_utf8_lossy(part));
    }
    wrapped
}
