//! What a key can be bound to, with its name in the file and its label on the screen.

use minoline_protocol::types::Action;
use serde::{Deserialize, Serialize};

/// An action of the game, or one of the client's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Control {
    Game(Action),
    Pause,
    Restart,
    Quit,
    Tool(Tool),
}

/// What the client offers for practising and sharing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tool {
    Redo,
    Edit,
    Retry,
    NewQueue,
    Hint,
    CheckClear,
    ShowClear,
    PreviousPage,
    NextPage,
    Copy,
}

/// Each tool with its name and its label, in the order of their declaration.
const TOOLS: [(Tool, &str, &str); 10] = [
    (Tool::Redo, "redo", "Redo"),
    (Tool::Edit, "edit", "Edit the position"),
    (Tool::Retry, "retry", "Retry"),
    (Tool::NewQueue, "new_queue", "Retry with a new queue"),
    (Tool::Hint, "hint", "Show the best move"),
    (Tool::CheckClear, "check_clear", "Perfect clear possible?"),
    (Tool::ShowClear, "show_clear", "Show a perfect clear"),
    (Tool::PreviousPage, "previous_page", "Previous page"),
    (Tool::NextPage, "next_page", "Next page"),
    (Tool::Copy, "copy", "Copy as a fumen link"),
];

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        let game_controls = Action::ALL.iter().copied().map(Self::Game);
        game_controls.chain([Self::Pause, Self::Restart, Self::Quit]).chain(TOOLS.map(|(tool, _, _)| Self::Tool(tool)))
    }

    /// Returns the control's name in config.toml. An action has the name that the protocol gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Game(action) => action.name(),
            Self::Pause => "pause",
            Self::Restart => "restart",
            Self::Quit => "quit",
            Self::Tool(tool) => TOOLS[tool as usize].1,
        }
    }

    /// Returns the words that the screen shows for the control.
    pub fn label(self) -> &'static str {
        match self {
            Self::Game(Action::Left) => "Move left",
            Self::Game(Action::Right) => "Move right",
            Self::Game(Action::SoftDrop) => "Soft drop",
            Self::Game(Action::HardDrop) => "Hard drop",
            Self::Game(Action::RotateCw) => "Turn right",
            Self::Game(Action::RotateCcw) => "Turn left",
            Self::Game(Action::Rotate180) => "Half turn",
            Self::Game(Action::Hold) => "Hold",
            Self::Game(Action::Undo) => "Undo",
            Self::Game(other) => other.name(),
            Self::Pause => "Pause",
            Self::Restart => "Restart",
            Self::Quit => "Quit",
            Self::Tool(tool) => TOOLS[tool as usize].2,
        }
    }
}

impl From<Control> for &str {
    fn from(control: Control) -> Self {
        control.name()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown action `{0}`; expected one of {names}", names = list_of_names())]
pub struct UnknownControl(String);

fn list_of_names() -> String {
    let names: Vec<&str> = Control::all().map(Control::name).collect();
    names.join(", ")
}

impl TryFrom<String> for Control {
    type Error = UnknownControl;

    fn try_from(name: String) -> Result<Self, UnknownControl> {
        let found = Self::all().find(|control| name.eq_ignore_ascii_case(control.name()));
        found.ok_or(UnknownControl(name))
    }
}
