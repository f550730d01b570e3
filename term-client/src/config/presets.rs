//! The keys that each control has until the player binds others. Hints show the first key of each.

use minoline_protocol::types::Action;

use super::control::Control::{self, Game, Pause, Quit, Restart};
use super::control::Tool;
use crate::terminal::key::Key::{self, Char};

/// Each control with its keys.
pub type PresetKeys = &'static [(Control, &'static [Key])];

const SPACE: Key = Char(' ');

/// Every preset has these too. None has another use for their keys.
pub const TOOLS: PresetKeys = &[
    (Control::Tool(Tool::Redo), &[Char('i')]),
    (Control::Tool(Tool::Edit), &[Char('e')]),
    (Control::Tool(Tool::Retry), &[Char('t')]),
    (Control::Tool(Tool::NewQueue), &[Char('n')]),
    (Control::Tool(Tool::Hint), &[Char('b')]),
    (Control::Tool(Tool::CheckClear), &[Char('o')]),
    (Control::Tool(Tool::ShowClear), &[Char('g')]),
    (Control::Tool(Tool::PreviousPage), &[Char('['), Key::PageUp]),
    (Control::Tool(Tool::NextPage), &[Char(']'), Key::PageDown]),
    (Control::Tool(Tool::Copy), &[Char('y')]),
];

pub const DEFAULT: PresetKeys = &[
    (Game(Action::Left), &[Key::Left]),
    (Game(Action::Right), &[Key::Right]),
    (Game(Action::SoftDrop), &[Key::Down]),
    (Game(Action::HardDrop), &[SPACE]),
    (Game(Action::RotateCw), &[Key::Up, Char('x')]),
    (Game(Action::RotateCcw), &[Char('z')]),
    (Game(Action::Rotate180), &[Char('a')]),
    (Game(Action::Hold), &[Char('c')]),
    (Game(Action::Undo), &[Char('u'), Key::Backspace]),
    (Pause, &[Char('p'), Key::Esc]),
    (Restart, &[Char('r')]),
    (Quit, &[Char('q')]),
];

pub const VIM: PresetKeys = &[
    (Game(Action::Left), &[Char('h')]),
    (Game(Action::Right), &[Char('l')]),
    (Game(Action::SoftDrop), &[Char('j')]),
    (Game(Action::HardDrop), &[SPACE]),
    (Game(Action::RotateCw), &[Char('k'), Char('f')]),
    (Game(Action::RotateCcw), &[Char('d')]),
    (Game(Action::Rotate180), &[Char('s')]),
    (Game(Action::Hold), &[Char('a')]),
    (Game(Action::Undo), &[Char('u')]),
    (Pause, &[Char('p'), Key::Esc]),
    (Restart, &[Char('r')]),
    (Quit, &[Char('q')]),
];

pub const WASD: PresetKeys = &[
    (Game(Action::Left), &[Char('a')]),
    (Game(Action::Right), &[Char('d')]),
    (Game(Action::SoftDrop), &[Char('s')]),
    (Game(Action::HardDrop), &[Char('w'), SPACE]),
    (Game(Action::RotateCw), &[Char('k'), Key::Right]),
    (Game(Action::RotateCcw), &[Char('j'), Key::Left]),
    (Game(Action::Rotate180), &[Char('l'), Key::Up]),
    (Game(Action::Hold), &[Char('c'), Key::LEFT_SHIFT]),
    (Game(Action::Undo), &[Char('u')]),
    (Pause, &[Char('p'), Key::Esc]),
    (Restart, &[Char('r')]),
    (Quit, &[Char('q')]),
];

/// The keys of the original Gerbtris, and ours for what it lacks.
pub const GERBTRIS: PresetKeys = &[
    (Game(Action::Left), &[Char('z'), Key::Left]),
    (Game(Action::Right), &[Char('x'), Key::Right]),
    (Game(Action::SoftDrop), &[Char('m'), Key::Down]),
    (Game(Action::RotateCw), &[SPACE, Key::Up]),
    (Game(Action::Undo), &[Char('u'), Key::Backspace]),
    (Pause, &[Char('p'), Key::Esc]),
    (Restart, &[Char('r')]),
    (Quit, &[Char('q')]),
];
