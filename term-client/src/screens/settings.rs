//! The settings menu. Each change is saved at once.

use minoline_protocol::text::MAX_NAME;
use serde_json::{Value, json};

use super::choice::{Choice, adjustable, cycled};
use crate::app::App;
use crate::config::Config;
use crate::draw::page::{Page, hints};
use crate::error::Result;
use crate::terminal::key::Key;
use crate::terminal::style::Style;

const WIDTH: i32 = 38;

enum Kind {
    Name,
    Switch,
    Milliseconds { step: u64 },
    SoftDrop,
    OneOf(&'static [&'static str]),
}

struct Setting {
    /// In config.toml.
    place: &'static str,
    label: &'static str,
    kind: Kind,
    help: &'static str,
}

const fn setting(place: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Setting {
    Setting { place, label, kind, help }
}

const SETTINGS: [Setting; 12] = [
    setting("name", "Name", Kind::Name, "Shown with your scores and to those who watch"),
    setting("handling.das_ms", "DAS", Kind::Milliseconds { step: 5 }, "The wait before a held key starts to repeat"),
    setting(
        "handling.arr_ms",
        "ARR",
        Kind::Milliseconds { step: 1 },
        "The time between repeats. At 0 the piece goes straight to the wall",
    ),
    setting("handling.soft_drop_factor", "Soft drop", Kind::SoftDrop, "How many times faster a held soft drop falls"),
    setting(
        "key_preset",
        "Key preset",
        Kind::OneOf(&["default", "vim", "wasd"]),
        "Keys that you have bound yourself stay on top",
    ),
    setting(
        "display.theme",
        "Theme",
        Kind::OneOf(&["auto", "dark", "light", "colorblind"]),
        "Auto asks the terminal for its background",
    ),
    setting(
        "display.color_depth",
        "Colours",
        Kind::OneOf(&["auto", "truecolor", "256", "16", "none"]),
        "Change this if the pieces look wrong",
    ),
    setting("display.ghost", "Ghost", Kind::Switch, "Show where the piece will land"),
    setting("display.effects", "Effects", Kind::Switch, "Flash the rows that clear"),
    setting("display.bell", "Bell", Kind::Switch, "Gerbtris rings it when lines clear"),
    setting("game.countdown", "Countdown", Kind::Switch, "Count down before a timed game"),
    setting("spectators", "Spectators", Kind::Switch, "Let `minoline watch` see your games, from the next start"),
];

/// The last is instant.
const SOFT_DROP_FACTORS: [u64; 10] = [1, 2, 4, 6, 10, 15, 20, 30, 40, 0];

impl Setting {
    fn value(&self, config: &Config) -> Value {
        self.place.split('.').fold(json!(config.settings), |mut value, name| value[name].take())
    }

    fn shown(&self, config: &Config) -> String {
        match (&self.kind, self.value(config)) {
            (Kind::Name, Value::String(name)) => name,
            (_, Value::String(name)) => adjustable(name),
            (_, Value::Bool(is_on)) => adjustable(if is_on { "on" } else { "off" }),
            (Kind::SoftDrop, factor) if factor == 0 => adjustable("instant"),
            (Kind::SoftDrop, factor) => adjustable(format!("x{factor}")),
            (_, ms) => adjustable(format!("{ms} ms")),
        }
    }

    fn change(&self, config: &mut Config, step: i64) {
        let value = self.value(config);
        let number = value.as_u64().unwrap_or(0);
        let new = match self.kind {
            Kind::Name => return,
            Kind::Switch => json!(value == false),
            Kind::Milliseconds { step: size } if step > 0 => json!((number / size + 1) * size),
            Kind::Milliseconds { step: size } => json!(number.saturating_sub(1) / size * size),
            Kind::SoftDrop => {
                json!(cycled(&SOFT_DROP_FACTORS, step, |&factor| factor == 0 || (number > 0 && factor >= number)))
            }
            Kind::OneOf(names) => json!(cycled(names, step, |name| value == *name)),
        };
        config.set(self.place, Some(new));
    }
}

pub fn settings(app: &mut App) -> Result<()> {
    let mut selected = 0;
    loop {
        draw(app, selected, None)?;
        match (app.next_choice(&mut selected, SETTINGS.len())?, &SETTINGS[selected]) {
            (Some(Choice::Back), _) => return Ok(()),
            (Some(Choice::Enter), Setting { kind: Kind::Name, .. }) => edit_name(app, selected)?,
            (Some(Choice::Enter), setting) => setting.change(&mut app.ui.config, 1),
            (Some(Choice::Change(step)), setting) => setting.change(&mut app.ui.config, step),
            _ => {}
        }
    }
}

fn edit_name(app: &mut App, selected: usize) -> Result<()> {
    let mut name = app.ui.settings().name.clone();
    loop {
        draw(app, selected, Some(&name))?;
        let Some(key) = app.next_key()? else { continue };
        match key.key {
            Key::Esc => return Ok(()),
            Key::Enter => break,
            Key::Backspace => drop(name.pop()),
            _ => name.extend(key.text.filter(|_| name.chars().count() < MAX_NAME)),
        }
    }
    app.ui.config.set("name", Some(name.trim()).filter(|name| !name.is_empty()));
    Ok(())
}

fn draw(app: &mut App, selected: usize, typed_name: Option<&str>) -> Result<()> {
    let keyboard = match app.ui.terminal.reports_releases {
        true => "Keyboard: kitty protocol. Held keys repeat by these settings",
        false => "Keyboard: basic. Held keys repeat at the system's rate, not by DAS and ARR",
    };
    app.show(|canvas, theme, config, _| {
        let mut page = Page::titled(theme, "SETTINGS");
        for (at, setting) in SETTINGS.iter().enumerate() {
            let value =
                typed_name.filter(|_| at == selected).map_or_else(|| setting.shown(config), |name| format!("{name}_"));
            page.item(setting.label, &value, at == selected, WIDTH);
        }
        page.blank().swatch().blank();
        page.footnote(SETTINGS[selected].help, canvas.width - 1, 2, Style::PLAIN).footnote(
            keyboard,
            canvas.width - 1,
            2,
            theme.muted,
        );
        not_saved(&mut page, config, canvas.width);
        let keys = match typed_name {
            Some(_) => hints(&[("Enter", "keep"), ("Esc", "cancel")]),
            None => hints(&[("↑↓", "move"), ("←→", "change"), ("Enter", "edit"), ("Esc", "back")]),
        };
        page.draw(canvas, &keys);
    })
}

/// Two lines that say why changes are not saved, if they are not.
pub fn not_saved(page: &mut Page, config: &Config, columns: i32) {
    let warning = config.fault.as_ref().map(|fault| format!("Not saved: {fault}"));
    page.footnote(&warning.unwrap_or_default(), columns - 1, 2, page.theme.bad);
}
