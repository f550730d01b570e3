//! The keys of each action: see them, add one, take one away.

use super::choice::Choice;
use super::settings::not_saved;
use crate::app::App;
use crate::config::keys::{Control, Keymap, table};
use crate::draw::page::{Hint, Page, hints};
use crate::error::Result;
use crate::terminal::key::{Key, Motion};
use crate::terminal::style::Style;

struct Screen<'a> {
    /// Gerbtris has default keys of its own.
    rules: &'a str,
    controls: Vec<Control>,
    /// One past the controls is the row that resets them.
    selected: usize,
}

pub fn keys(app: &mut App, rules: &str) -> Result<()> {
    let mut screen = Screen { rules, controls: Control::all().collect(), selected: 0 };
    loop {
        let keys = hints(&[("Enter", "add"), ("Backspace", "remove"), ("↑↓", "move"), ("Esc", "back")]);
        screen.draw(app, None, &keys)?;
        let choice = app.next_choice(&mut screen.selected, screen.controls.len() + 1)?;
        match (choice, screen.controls.get(screen.selected)) {
            (Some(Choice::Back), _) => return Ok(()),
            (Some(Choice::Enter), Some(&control)) => screen.add_key(app, control)?,
            (Some(Choice::Enter), None) => screen.controls.iter().for_each(|&control| screen.bind(app, control, None)),
            (Some(Choice::Other(Key::Backspace | Key::Delete)), Some(&control)) => {
                let mut keys: Vec<_> = screen.keymap(app).keys(control).collect();
                keys.pop();
                screen.bind(app, control, Some(keys));
            }
            _ => {}
        }
    }
}

impl Screen<'_> {
    /// None goes back to the preset's keys.
    fn bind(&self, app: &mut App, control: Control, keys: Option<Vec<Key>>) {
        let place = format!("{}.{}", table(app.ui.settings(), self.rules), <&str>::from(control));
        app.ui.config.set(&place, keys);
    }

    fn keymap(&self, app: &App) -> Keymap {
        Keymap::new(app.ui.settings(), self.rules)
    }

    fn ask(&self, app: &mut App, question: &str, keys: &[Hint]) -> Result<Key> {
        loop {
            self.draw(app, Some(question), keys)?;
            if let Some(event) = app.next_key()?.filter(|event| event.motion == Motion::Press) {
                return Ok(event.key);
            }
        }
    }

    /// Esc cancels, so it can be bound only to Pause.
    fn add_key(&self, app: &mut App, control: Control) -> Result<()> {
        let key = self.ask(app, &format!("Press a key for {}", control.label()), &hints(&[("Esc", "cancel")]))?;
        let keymap = self.keymap(app);
        if key == Key::Esc && control != Control::Pause {
            return Ok(());
        }
        let without_key = |control| keymap.keys(control).filter(move |&bound| bound != key);
        for other in keymap.controls(key).filter(|&other| other != control) {
            let question = format!(
                "Conflict: {} is already bound to {}",
                key.label(app.ui.terminal.abilities.has_unicode),
                other.label()
            );
            if self.ask(app, &question, &hints(&[("Enter", "move it here"), ("Esc", "cancel")]))? != Key::Enter {
                return Ok(());
            }
            self.bind(app, other, Some(without_key(other).collect()));
        }
        self.bind(app, control, Some(without_key(control).chain([key]).collect()));
        Ok(())
    }

    fn draw(&self, app: &mut App, question: Option<&str>, keys: &[Hint]) -> Result<()> {
        let keymap = self.keymap(app);
        app.show(|canvas, theme, config, _| {
            let (mut page, columns) = (
                Page::titled(theme, &table(&config.settings, self.rules).replace('_', " ").to_uppercase()),
                (canvas.width - 2).min(46),
            );
            let mut conflict = None;
            for (at, &control) in self.controls.iter().enumerate() {
                let label = |key: Key| {
                    let Some(other) = keymap.controls(key).find(|&other| other != control) else {
                        return key.label(theme.has_unicode);
                    };
                    conflict.get_or_insert(format!(
                        "Conflict: {key} is bound to both {} and {}",
                        control.label(),
                        other.label()
                    ));
                    format!("{} (!)", key.label(theme.has_unicode))
                };
                let bound = keymap.keys(control).map(label).collect::<Vec<_>>().join(", ");
                page.item(
                    control.label(),
                    if bound.is_empty() { "no key" } else { &bound },
                    at == self.selected,
                    columns,
                );
            }
            page.blank().item("Reset to the preset", "", self.selected == self.controls.len(), columns).blank();
            let style = if question.is_some() { Style::BOLD } else { theme.bad };
            page.footnote(question.or(conflict.as_deref()).unwrap_or_default(), canvas.width - 2, 2, style);
            not_saved(&mut page, config, canvas.width);
            page.draw(canvas, keys);
        })
    }
}
