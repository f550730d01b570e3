//! The screen after an attempt at a lesson: its last field, how it went, and the ways to go on.

use minoline_protocol::types::{Action, GameId, State};

use crate::app::App;
use crate::config::keys::{Control, Keymap, Tool};
use crate::draw::colors::Theme;
use crate::draw::game::GameView;
use crate::draw::page::{Hint, Page, hints, put_hints};
use crate::draw::text::{key_label, time, verdict};
use crate::error::Result;
use crate::screens::choice::{Choice, choice_for};
use crate::screens::game_over::undo_key;
use crate::screens::practice::{copy_position, seed_to_start_anew, tell_why_not};
use crate::terminal::canvas::Rect;
use crate::terminal::key::{Key, KeyEvent, Motion};
use crate::terminal::style::Style;

const RETRY: Control = Control::Tool(Tool::Retry);

#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Again,
    /// The player wants the same pieces, which this seed deals.
    Retry(u64),
    Undo,
    /// The player wants the same puzzle, with its solution drawn in.
    Answer,
    /// The player has built the solution, and now wants to find it alone.
    Unaided,
    /// The player wants the next lesson.
    Lesson,
    List,
}

/// What a kind of lesson offers at its end.
#[derive(Clone, Copy)]
pub struct Choices {
    praise: &'static str,
    /// What Enter does after a success, and its name. After a failure, Enter tries again.
    after_success: (Next, &'static str),
    has_answer: bool,
}

impl Choices {
    pub const AFTER_DRILL: Self =
        Self { praise: "BUILT", after_success: (Next::Again, "new pieces"), has_answer: false };
    pub const AFTER_ANSWER: Self =
        Self { praise: "BUILT", after_success: (Next::Unaided, "now without help"), has_answer: false };

    pub fn after_puzzle(has_next: bool) -> Self {
        let after_success = if has_next { (Next::Lesson, "next lesson") } else { (Next::List, "lessons") };
        Self { praise: "SOLVED", after_success, has_answer: true }
    }
}

/// Shows how a game ended, until the player asks for something.
pub fn show_ending(app: &mut App, game: GameId, choices: Choices) -> Result<Next> {
    let Some(state) = app.client.state(game).cloned() else { return Ok(Next::List) };
    let ending = Ending { game, has_won: state.won == Some(true), state, choices };

    let mut view = GameView::default();
    if ending.has_won {
        view.celebrate(game);
    }
    loop {
        let keys = ending.hints(app);
        app.show(|canvas, theme, config, _| {
            let area = view.draw_beside_page(canvas, game, &ending.state, theme, &config.settings().display);
            ending.page(theme, area).draw_in(canvas, area);
            put_hints(canvas, theme, area.bottom(), &keys);
        })?;
        if let Some(next_frame) = view.take_deadline()
            && !app.has_event_by(next_frame)?
        {
            continue;
        }

        if let Some(key) = app.next_key()?
            && !app.ui.list_keys_if_asked(&key, || keys)
            && let Some(next) = ending.next_for(app, &key)?
        {
            return Ok(next);
        }
    }
}

struct Ending {
    game: GameId,
    state: State,
    choices: Choices,
    has_won: bool,
}

impl Ending {
    fn next_for(&self, app: &mut App, key: &KeyEvent) -> Result<Option<Next>> {
        if key.motion != Motion::Press {
            return Ok(None);
        }
        app.ui.terminal.inputs().spend(key.key);

        let control = Keymap::new(app.ui.settings(), &self.state.rules).control(key);
        let next = match choice_for(key)? {
            Some(Choice::Enter) => self.on_enter().0,
            Some(Choice::Back) => Next::List,
            Some(Choice::Other(Key::Tab)) if self.choices.has_answer => Next::Answer,
            _ if control == Some(Control::Restart) => Next::Again,
            _ if control == Some(Control::Game(Action::Undo)) && !self.has_won => Next::Undo,
            _ => return self.use_tool(app, control),
        };
        Ok(Some(next))
    }

    fn use_tool(&self, app: &mut App, control: Option<Control>) -> Result<Option<Next>> {
        match control {
            Some(RETRY) => return Ok(seed_to_start_anew(&self.state).map(Next::Retry)),
            Some(Control::Tool(Tool::Copy)) => copy_position(app, self.game)?,
            // The last step was a lock, which has left nothing to redo.
            Some(Control::Tool(tool)) if tool != Tool::Redo => tell_why_not(app, tool),
            _ => {}
        }
        Ok(None)
    }

    fn on_enter(&self) -> (Next, &'static str) {
        if self.has_won { self.choices.after_success } else { (Next::Again, "try again") }
    }

    fn hints(&self, app: &App) -> Vec<Hint> {
        let mut keys = hints(&[("Enter", self.on_enter().1)]);
        if !self.has_won
            && let Some(key) = undo_key(app, &self.state)
        {
            keys.push(Hint { key, meaning: "undo" });
        }
        if self.choices.has_answer {
            keys.extend(hints(&[("Tab", "show the answer")]));
        } else if let Some(key) = Keymap::new(app.ui.settings(), &self.state.rules).keys(RETRY).next() {
            let key = key_label(key, app.ui.terminal.abilities().has_unicode);
            keys.push(Hint { key, meaning: "same pieces" });
        }
        keys.extend(hints(&[("q", "quit"), ("Esc", "back")]));
        keys
    }

    fn page<'a>(&self, theme: &'a Theme, area: Rect) -> Page<'a> {
        let state = &self.state;
        let columns = area.width - 2;
        let mut page = Page::new(theme);
        if self.has_won {
            page.large(self.choices.praise, columns, area.height / 16, theme.good);
        } else {
            page.text(verdict(state), theme.bad);
        }
        page.blank().paragraph(state.title.as_deref().unwrap_or_default(), columns, Style::BOLD);

        if self.has_won {
            let figures = format!("{}, {} keys", time(state.time_ms, 1), state.stats.keys);
            page.text(&figures, theme.muted);
        } else if let Some(note) = &state.note {
            page.blank().paragraph(note, columns, Style::PLAIN);
        }
        if let Some(warning) = &state.warning {
            page.blank().paragraph(warning, columns, theme.bad);
        }
        page
    }
}
