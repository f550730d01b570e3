//! The line below a running game that names the player's keys.

use minoline_protocol::types::Action;

use crate::config::keys::{Control, Keymap};
use crate::draw::page::Hint;
use crate::draw::text::key_label;

/// Each row has the controls that share a hint, and its word. The most useful come first, because a narrow
/// terminal shows only as many as fit. It always shows the last, and the pause menu leads to all the others.
const HINTS: [(&[Control], &str); 10] = [
    (&[Control::Game(Action::Left), Control::Game(Action::Right)], "move"),
    (&[Control::Game(Action::RotateCw), Control::Game(Action::RotateCcw)], "turn"),
    (&[Control::Game(Action::HardDrop)], "drop"),
    (&[Control::Game(Action::Undo)], "undo"),
    (&[Control::Game(Action::Hold)], "hold"),
    (&[Control::Game(Action::SoftDrop)], "soft"),
    (&[Control::Restart], "restart"),
    (&[Control::Quit], "quit"),
    (&[Control::Game(Action::Rotate180)], "180"),
    (&[Control::Pause], "pause"),
];

/// Returns hints that name the first key of each control that is `available`.
pub fn play_hints(keymap: &Keymap, available: &[Control], has_unicode: bool) -> Vec<Hint> {
    let mut hints = Vec::new();
    for (controls, word) in HINTS {
        let mut labels = Vec::new();
        for control in controls {
            if available.contains(control)
                && let Some(key) = keymap.keys(*control).next()
            {
                labels.push(key_label(key, has_unicode));
            }
        }
        if !labels.is_empty() {
            hints.push(Hint { key: labels.join("/"), meaning: word });
        }
    }
    hints
}
