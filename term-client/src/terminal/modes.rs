//! Switches the terminal to the modes that the game needs, and restores it whatever happens.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange, KeyboardEnhancementFlags,
    PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use crossterm::style::{Attribute, SetAttribute};
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, queue};

use super::output::{self, ReportMouse};

/// These ask a terminal with the kitty keyboard protocol for the repeats, the release and the base key
/// of every key. Other terminals ignore the request.
const KEYBOARD_FLAGS: KeyboardEnhancementFlags = KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES
    .union(KeyboardEnhancementFlags::REPORT_EVENT_TYPES)
    .union(KeyboardEnhancementFlags::REPORT_ALTERNATE_KEYS)
    .union(KeyboardEnhancementFlags::REPORT_ALL_KEYS_AS_ESCAPE_CODES);

/// Whether the game's modes are on. The terminal keeps keyboard flags on a stack, so they must be
/// popped exactly as often as they are pushed. This is a static because the panic hook needs it too.
static IS_ENTERED: AtomicBool = AtomicBool::new(false);
static IS_MOUSE_REPORTED: AtomicBool = AtomicBool::new(false);

/// Turns on raw mode, the alternate screen, focus reports, bracketed paste and the kitty keyboard protocol.
pub fn enter() -> io::Result<()> {
    enable_raw_mode()?;
    let was_entered = IS_ENTERED.swap(true, Ordering::SeqCst);
    if was_entered {
        return Ok(());
    }
    let mut out = Vec::new();
    queue!(
        out,
        EnterAlternateScreen,
        cursor::Hide,
        EnableFocusChange,
        EnableBracketedPaste,
        PushKeyboardEnhancementFlags(KEYBOARD_FLAGS),
    )?;
    output::send(&out)
}

/// While the mouse is reported, the user cannot select text with it. Restoring the terminal turns this off.
pub fn report_mouse(is_wanted: bool) -> io::Result<()> {
    if IS_MOUSE_REPORTED.swap(is_wanted, Ordering::SeqCst) == is_wanted {
        return Ok(());
    }
    let mut out = Vec::new();
    queue!(out, ReportMouse(is_wanted))?;
    output::send(&out)
}

/// Undoes `enter`. It does nothing if the terminal is restored already.
pub fn restore() {
    restore_all_but_raw_mode();
    // This fails after a hang-up, when there is nothing left to restore.
    let _ = disable_raw_mode();
}

/// Stops the terminal's reports. Those that are on their way can still be read, and are not echoed.
pub fn restore_all_but_raw_mode() {
    let was_entered = IS_ENTERED.swap(false, Ordering::SeqCst);
    if was_entered {
        let _ = leave_screen();
    }
}

fn leave_screen() -> io::Result<()> {
    report_mouse(false)?;

    let mut out = Vec::new();
    queue!(out, PopKeyboardEnhancementFlags, DisableFocusChange, DisableBracketedPaste)?;
    // A terminal without an alternate screen would otherwise go on showing the game.
    queue!(out, SetAttribute(Attribute::Reset), cursor::MoveTo(0, 0), Clear(ClearType::All))?;
    queue!(out, LeaveAlternateScreen, cursor::Show)?;
    output::send(&out)
}

/// Makes a panic restore the terminal before it prints its message, so that the message can be read.
pub fn restore_on_panic() {
    let print_message = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        print_message(panic);
    }));
}
