//! The keys of a piece, at the foot of the left panel: a fault beside the fewest, or those that a replay presses.

use minoline_protocol::types::{Action, Fault, Keystroke, Playback};

use super::panel::Panel;
use crate::draw::colors::Theme;
use crate::draw::scene::Scene;
use crate::draw::text::{pad, wrap};
use crate::terminal::canvas::Canvas;
use crate::terminal::style::Style;

/// The longest label is `FEWEST 4`, and a space follows it.
const LABEL_WIDTH: i32 = 9;
/// This is enough for a label and any shortest way, such as `→held ← ccw`.
const WIDE: i32 = 22;
/// Where labels stand above their keys, each list may take this many rows.
const ROWS_OF_A_LIST: i32 = 2;

struct KeyList<'a> {
    label: String,
    keys: &'a [Keystroke],
    /// Whether more keys came before these.
    is_cut: bool,
    style: Style,
}

/// A row has a label, or keys, or both.
struct Row {
    label: String,
    text: String,
    style: Style,
}

/// Draws upwards from the panel's last row, as much as fits from `first_free_row` on.
pub fn draw_keys(canvas: &mut Canvas, panel: &Panel, first_free_row: i32) {
    let Scene { state, effects, theme, .. } = panel.scene();
    let (heading, lists) = if let Some(playback) = &state.playback {
        (None, lists_of_replay(playback, theme))
    } else if let Some(fault) = &state.fault {
        (Some("TOO MANY KEYS: AGAIN"), lists_of_fault("YOU", fault, theme))
    } else if let Some(fault) = effects.fault() {
        (Some("FINESSE FAULT"), lists_of_fault("YOU", fault, theme))
    } else if state.take_back_faults == Some(true) {
        (Some("Use the fewest keys"), Vec::new())
    } else {
        return;
    };

    let room = (panel.last_row() - first_free_row).max(0) as usize;
    let columns = panel.area().width.min(WIDE);
    let mut rows = if columns == WIDE { side_by_side(heading, &lists, theme) } else { stacked(&lists, columns) };
    if rows.len() > room {
        rows.retain(|row| !row.text.is_empty());
    }
    // The fewest keys come last, and matter most.
    let shown = &rows[rows.len().saturating_sub(room)..];

    let gap = i32::from(shown.len() < room);
    let top = panel.area().y + panel.last_row() - gap - shown.len() as i32;
    let x = panel.start_next_to_well(columns);
    for (y, row) in (top..).zip(shown) {
        let after_label = canvas.put(x, y, &row.label, theme.muted);
        canvas.put(after_label, y, &row.text, row.style);
    }
}

fn lists_of_fault<'a>(whose: &str, fault: &'a Fault, theme: &Theme) -> Vec<KeyList<'a>> {
    let pressed = KeyList {
        label: format!("{whose} {}", fault.presses),
        keys: &fault.keys,
        is_cut: (fault.keys.len() as u64) < fault.presses,
        style: theme.bad,
    };
    vec![pressed, KeyList::whole(&format!("FEWEST {}", fault.fewest.len()), &fault.fewest, theme.good)]
}

/// There are always three, so that none of them jumps. A player who only places pieces has none.
fn lists_of_replay<'a>(playback: &'a Playback, theme: &Theme) -> Vec<KeyList<'a>> {
    if playback.keys.is_empty() && playback.last_keys.is_empty() {
        return Vec::new();
    }
    let mut lists = vec![KeyList::whole("KEYS", &playback.keys, Style::BOLD)];
    match &playback.last_fault {
        Some(fault) => lists.extend(lists_of_fault("LAST", fault, theme)),
        None => {
            lists.push(KeyList::whole("LAST", &playback.last_keys, Style::PLAIN));
            lists.push(KeyList::whole("", &[], Style::PLAIN));
        }
    }
    lists
}

fn side_by_side(heading: Option<&str>, lists: &[KeyList], theme: &Theme) -> Vec<Row> {
    let mut rows = Vec::new();
    if let Some(heading) = heading {
        let style = if lists.is_empty() { theme.muted } else { Style::BOLD };
        rows.push(Row { label: String::new(), text: heading.into(), style });
    }
    for list in lists {
        let text = list.lines(WIDE - LABEL_WIDTH, 1).concat();
        rows.push(Row { label: pad(&list.label, LABEL_WIDTH), text, style: list.style });
    }
    rows
}

fn stacked(lists: &[KeyList], columns: i32) -> Vec<Row> {
    let mut rows = Vec::new();
    for list in lists.iter().filter(|list| !list.label.is_empty()) {
        rows.push(Row { label: pad(&list.label, columns), text: String::new(), style: list.style });
        for text in list.lines(columns, ROWS_OF_A_LIST) {
            rows.push(Row { label: String::new(), text, style: list.style });
        }
    }
    rows
}

impl<'a> KeyList<'a> {
    fn whole(label: &str, keys: &'a [Keystroke], style: Style) -> Self {
        Self { label: label.into(), keys, is_cut: false, style }
    }

    /// Returns as many of the latest keys as fit, after a `…` if some are missing.
    fn lines(&self, columns: i32, most_rows: i32) -> Vec<String> {
        let names: Vec<String> = self.keys.iter().map(name_of).collect();
        for skipped in 0..=names.len() {
            let mark = if skipped > 0 || self.is_cut { "…" } else { "" };
            let lines = wrap(&format!("{mark}{}", names[skipped..].join(" ")), columns);
            if lines.len() as i32 <= most_rows {
                return lines;
            }
        }
        Vec::new()
    }
}

/// A key goes by what it does, since a replay's player may have bound others than its viewer.
fn name_of(key: &Keystroke) -> String {
    let name = match key.action {
        Action::Left => "←",
        Action::Right => "→",
        Action::SoftDrop => "↓",
        Action::HardDrop => "drop",
        Action::RotateCw => "cw",
        Action::RotateCcw => "ccw",
        Action::Rotate180 => "180",
        other => other.name(),
    };
    match key.action {
        _ if !key.held => name.into(),
        Action::Left | Action::Right | Action::SoftDrop => format!("{name}held"),
        _ => format!("{name}-held"),
    }
}
