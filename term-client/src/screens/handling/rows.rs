//! The settings of the Handling page. Each explanation fits one line beside the field.

use crate::screens::setting_row::{Editor, Row};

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
        place: "handling.soft_drop_factor",
        label: "Soft drop",
        editor: Editor::SoftDropFactor,
        help: "How many times faster a held soft drop falls (SDF)",
    },
];
