//! The line below a running game that names the player's keys, and the whole list of them.

use minoline_protocol::types::Action;

use crate::config::keys::{Control, Keymap, Tool};
use crate::draw::page::Hint;
use crate::draw::text::key_label;
use crate::terminal::key::Key;

/// Each row has the controls that share a hint, and its word. The most useful come first, because a narrow
/// terminal shows only as many as fit. It always shows the last, and `?` lists them all.
const HINTS: [(&[Control], &str); 19] = [
    (&[Control::Game(Action::Left), Control::Game(Action::Right)], "move"),
    (&[Control::Game(Action::RotateCw), Control::Game(Action::RotateCcw)], "turn"),
    (&[Control::Game(Action::HardDrop)], "drop"),
    (&[Control::Game(Action::Undo)], "undo"),
    (&[Control::Tool(Tool::Edit)], "edit"),
    (&[Control::Tool(Tool::Retry)], "retry"),
    (&[Control::Tool(Tool::Hint)], "best"),
    (&[Control::Game(Action::Hold)], "hold"),
    (&[Control::Tool(Tool::CheckClear)], "clear?"),
    (&[Control::Tool(Tool::ShowClear)], "show"),
    (&[Control::Tool(Tool::NewQueue)], "new queue"),
    (&[Control::Tool(Tool::Redo)], "redo"),
    (&[Control::Game(Action::SoftDrop)], "soft"),
    (&[Control::Restart], "restart"),
    (&[Control::Quit], "quit"),
    (&[Control::Game(Action::Rotate180)], "180"),
    (&[Control::Tool(Tool::Copy)], "copy"),
    (&[Control::Tool(Tool::PreviousPage), Control::Tool(Tool::NextPage)], "page"),
    (&[Control::Pause], "pause"),
];

/// In practice these go before the others, since whoever practises knows how to move and to turn.
const FIRST_IN_PRACTICE: [&str; 9] = ["drop", "undo", "keys", "edit", "retry", "best", "clear?", "show", "copy"];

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

    let is_help_free = keymap.controls(Key::HELP).next().is_none();
    if is_help_free {
        let place = hints.iter().position(|hint| matches!(hint.meaning, "edit" | "soft")).unwrap_or(0);
        hints.insert(place, Hint { key: "?".into(), meaning: "keys" });
    }
    if available.contains(&Control::Tool(Tool::Edit)) {
        hints.sort_by_key(|hint| !FIRST_IN_PRACTICE.contains(&hint.meaning));
    }
    hints
}

/// Returns the hints of the tools alone, for which the line is too short in most windows.
pub fn tool_hints(keymap: &Keymap, available: &[Control], has_unicode: bool) -> Vec<Hint> {
    let mut tools = available.to_vec();
    tools.retain(|control| matches!(control, Control::Tool(_)));
    let mut hints = play_hints(keymap, &tools, has_unicode);
    hints.retain(|hint| hint.meaning != "keys");
    hints
}

/// Returns the few hints that stand beside a caption.
pub fn caption_hints(keymap: &Keymap, available: &[Control], has_unicode: bool) -> Vec<Hint> {
    let mut hints = play_hints(keymap, available, has_unicode);
    hints.retain(|hint| matches!(hint.meaning, "page" | "keys"));
    hints.reverse();
    hints
}

/// Returns every key of each control that is `available`.
pub fn all_play_keys(keymap: &Keymap, available: &[Control], has_unicode: bool) -> Vec<Hint> {
    let mut list = Vec::new();
    for control in Control::all().filter(|control| available.contains(control)) {
        let labels: Vec<String> = keymap.keys(control).map(|key| key_label(key, has_unicode)).collect();
        if !labels.is_empty() {
            list.push(Hint { key: labels.join(" "), meaning: control.label() });
        }
    }
    list
}
