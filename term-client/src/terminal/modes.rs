//! The terminal's modes: taken over, and given back whatever happens.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::terminal::{self as term, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style::Print};

/// Focus reports, and the kitty protocol with releases and base keys for every key. The question
/// at the end is answered in the stream of keys or never, so nothing waits for it.
const KEYBOARD_ON: &str = "\x1b[?1004h\x1b[>15u\x1b[?u";
const KEYBOARD_OFF: &str = "\x1b[<1u\x1b[?1004l";

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn take_over() -> io::Result<()> {
    term::enable_raw_mode()?;
    if !IS_TAKEN.swap(true, Ordering::SeqCst) {
        execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, Print(KEYBOARD_ON))?;
    }
    Ok(())
}

/// After a hang-up these calls fail, and there is nothing left to restore.
pub fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            Print(KEYBOARD_OFF),
            Print("\x1b[0m"),
            cursor::MoveTo(0, 0),
            Clear(ClearType::All),
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = term::disable_raw_mode();
    }
}

pub fn give_back_on_panic() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        give_back();
        report_panic(panic);
    }));
}

/// The answer comes in the stream of keys.
pub fn ask_for_background() -> io::Result<()> {
    execute!(io::stdout(), Print("\x1b]11;?\x1b\\"))
}
