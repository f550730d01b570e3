//! The settings of the Handling page. Each explanation fits one line beside the field.

use crate::screens::setting_row::{Editor, Row};

const INITIAL_ACTION: Editor = Editor::OneOf(&["off", "tap", "held"]);

pub const ROWS: &[Row] = &[
    Row {
        place: "handling.das_ms",
        label: "DAS",
        editor: Editor::HandlingTime { step: 5 },
        help: "The wait before a held key starts to repeat",
    },
    Row {
        place: "handling.arr_ms",
        label: "ARR",
        editor: Editor::HandlingTime { step: 1 },
        help: "The time between repeats. 0 goes straight to the wall",
    },
    Row {
        place: "handling.das_cut_ms",
        label: "DAS cut",
        editor: Editor::HandlingTime { step: 5 },
        help: "Repeats wait this long after a turn or a new piece",
    },
    Row {
        place: "handling.direction_change",
        label: "Direction change",
        editor: Editor::OneOf(&["keep", "cancel", "carry"]),
        help: "Each key keeps its DAS, cancels it, or carries it over",
    },
    Row {
        place: "handling.soft_drop_factor",
        label: "Soft drop",
        editor: Editor::SoftDropFactor,
        help: "How many times faster a held soft drop falls (SDF)",
    },
    Row {
        place: "handling.soft_drop_carries",
        label: "  Carries over",
        editor: Editor::Switch,
        help: "A held soft drop goes on with the next piece",
    },
    Row {
        place: "handling.initial_turn",
        label: "Initial turn",
        editor: INITIAL_ACTION,
        help: "A turn tapped early, or held, turns the new piece (IRS)",
    },
    Row {
        place: "handling.initial_hold",
        label: "Initial hold",
        editor: INITIAL_ACTION,
        help: "A hold tapped early, or held, swaps the new piece (IHS)",
    },
    Row {
        place: "handling.drop_guard_ms",
        label: "Drop guard",
        editor: Editor::HandlingTime { step: 10 },
        help: "No hard drop this soon after a piece locks by itself",
    },
    Row {
        place: "handling.drop_gap_ms",
        label: "Drop gap",
        editor: Editor::HandlingTime { step: 10 },
        help: "No hard drop this soon after another",
    },
];
