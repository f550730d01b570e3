//! The editor. Every change goes to the engine at once, so there is nothing to save, and undo takes any back.

use minoline_protocol::commands::{Edit, Input};
use minoline_protocol::types::{Action, Board, GameId, State};

use super::brush::{Brush, COLORS};
use super::loading::paste_into_game;
use super::pieces_prompt::PiecesPrompt;
use super::tools::{tools_for, use_tool};
use crate::app::{App, Event};
use crate::config::keys::{Control, Keymap, Tool};
use crate::draw::field_area::FieldArea;
use crate::draw::game::GameView;
use crate::draw::page::{Hint, hints, put_hints, put_line};
use crate::draw::swatches::Swatches;
use crate::error::{Error, Result};
use crate::screens::choice::{Direction, KeyUse};
use crate::screens::on_purpose::is_meant;
use crate::screens::play_hints::all_play_keys;
use crate::terminal::key::{Key, KeyEvent, Motion};
use crate::terminal::{Gesture, MouseEvent};

const UNDO: Control = Control::Game(Action::Undo);

const KEYS: &[KeyUse] = &[
    ("←↓↑→ hjkl", "Move the cursor"),
    ("Space", "Paint, or take away"),
    ("x Delete", "Erase"),
    ("f", "Fill the row around it"),
    ("c", "Clear the board"),
    ("1 to 8, Tab", "Choose the colour"),
    ("Enter", "Type queue and hold"),
    ("Left button", "Paint, or take away"),
    ("Right button", "Erase"),
    ("Esc", "Play"),
];

/// Shows the editor until the player goes back to the game, which must be running or open to undo.
pub fn edit(app: &mut App, game: GameId) -> Result<()> {
    let mut editor = Editor { game, ..Editor::default() };
    app.ui.terminal.report_mouse(true);
    let outcome = editor.run(app);
    app.ui.terminal.report_mouse(false);
    app.ui.terminal.inputs().spend_all();
    outcome
}

#[derive(Default)]
struct Editor {
    game: GameId,
    brush: Brush,
    /// This is there while the player types the queue and the hold.
    prompt: Option<PiecesPrompt>,
    /// Where the last frame had what can be clicked.
    field: Option<FieldArea>,
    swatches: Option<Swatches>,
    is_done: bool,
}

impl Editor {
    fn run(&mut self, app: &mut App) -> Result<()> {
        while !self.is_done {
            app.follow_position(self.game);
            self.draw(app)?;

            let event = app.next_event(None)?;
            let Some(state) = app.client.state(self.game).cloned() else { break };
            let edit = match event {
                Event::Key(key) if key.motion != Motion::Release => self.handle_key(app, &key, &state)?,
                Event::Mouse(mouse) => self.handle_mouse(mouse, &state),
                Event::Paste(text) => self.handle_paste(app, text)?,
                _ => None,
            };
            if let Some(edit) = edit {
                app.has_edits |= app.call_or_tell(self.game, edit)?.is_some();
            }
        }
        Ok(())
    }

    fn handle_paste(&mut self, app: &mut App, text: String) -> Result<Option<Edit>> {
        let Some(prompt) = &mut self.prompt else {
            paste_into_game(app, self.game, text)?;
            return Ok(None);
        };
        for letter in text.chars() {
            prompt.type_letter(letter);
        }
        Ok(None)
    }

    fn handle_key(&mut self, app: &mut App, event: &KeyEvent, state: &State) -> Result<Option<Edit>> {
        self.brush.end_stroke();
        if let Some(prompt) = &mut self.prompt {
            match event.latin() {
                Key::Enter => return Ok(self.prompt.take().map(PiecesPrompt::into_edit)),
                Key::Esc => self.prompt = None,
                key => prompt.handle_key(key),
            }
            return Ok(None);
        }

        match event.latin() {
            Key::Left | Key::Char('h') => self.brush.move_by(-1, 0, state),
            Key::Right | Key::Char('l') => self.brush.move_by(1, 0, state),
            Key::Up | Key::Char('k') => self.brush.move_by(0, 1, state),
            Key::Down | Key::Char('j') => self.brush.move_by(0, -1, state),
            Key::Char(' ') => {
                app.ui.terminal.inputs().spend(event.key);
                return Ok(Some(self.brush.toggle(state)));
            }
            Key::Char('x') | Key::Delete => return Ok(Some(self.brush.erase())),
            Key::Char('f') => return Ok(Some(self.brush.fill_row(state))),
            Key::Char('c') => return Ok(Some(clearing())),
            Key::Char(digit @ '1'..='8') => self.brush.color = COLORS[digit as usize - '1' as usize],
            Key::Tab => self.brush.choose_another_color(Direction::Next),
            Key::Enter => self.prompt = Some(PiecesPrompt::new(state)),
            Key::Esc => self.is_done = true,
            _ => self.handle_bound_key(app, event, state)?,
        }
        Ok(None)
    }

    /// The keys that the player has bound for the game work here too, unless the editor has its own use for them.
    fn handle_bound_key(&mut self, app: &mut App, event: &KeyEvent, state: &State) -> Result<()> {
        let keymap = Keymap::new(app.ui.settings(), &state.rules);
        let mut available = tools_for(app, state);
        available.retain(|control| !matches!(control, Control::Tool(Tool::CheckClear | Tool::ShowClear)));
        available.extend([UNDO, Control::Quit]);

        match keymap.control(event).filter(|control| available.contains(control)) {
            Some(UNDO) => {
                app.call_or_tell(self.game, Input::tap(Action::Undo))?;
            }
            Some(Control::Quit) if is_meant(app, state, Control::Quit, event) => return Err(Error::Quit),
            Some(Control::Tool(Tool::Edit)) => {
                app.ui.terminal.inputs().spend(event.key);
                self.is_done = true;
            }
            Some(Control::Tool(tool)) => use_tool(app, self.game, tool)?,
            _ => {
                available.retain(|&control| control != Control::Tool(Tool::Edit));
                let mut keys = hints(KEYS);
                keys.extend(all_play_keys(&keymap, &available, app.ui.terminal.abilities().has_unicode));
                app.ui.list_keys_if_asked(event, || keys);
            }
        }
        Ok(())
    }

    fn handle_mouse(&mut self, mouse: MouseEvent, state: &State) -> Option<Edit> {
        let place = self.field?.place_at(mouse.x, mouse.y);
        match mouse.gesture {
            Gesture::LeftPress => match self.swatches.and_then(|swatches| swatches.index_at(mouse.x, mouse.y)) {
                Some(index) => self.brush.color = COLORS[index],
                None => return self.brush.start_stroke(place, false, state),
            },
            Gesture::RightPress => return self.brush.start_stroke(place, true, state),
            Gesture::Drag => return self.brush.drag_to(place, state),
            Gesture::Release => self.brush.end_stroke(),
            Gesture::WheelUp => self.brush.choose_another_color(Direction::Previous),
            Gesture::WheelDown => self.brush.choose_another_color(Direction::Next),
        }
        None
    }

    fn draw(&mut self, app: &mut App) -> Result<()> {
        let Some(mut state) = app.client.state(self.game).cloned() else { return Ok(()) };
        // A ghost would pass for paint.
        state.ghost = None;

        app.show(|canvas, theme, config, _| {
            let mut view = GameView::default();
            let area = view.draw(canvas, &[(self.game, &state)], theme, &config.settings().display);
            let Some(field) = view.field_area() else { return };
            field.mark(canvas, self.brush.cursor, self.brush.color.letter(), theme.accent.reversed());
            self.field = Some(field);
            self.swatches = Some(Swatches::draw(canvas, &theme.for_game(&state), area, &COLORS, self.brush.color));

            let last_row = area.bottom() - 1;
            match &self.prompt {
                Some(prompt) => put_line(canvas, canvas.area(), last_row, &prompt.line(theme, canvas.width)),
                None => put_hints(canvas, theme, last_row, &key_hints()),
            }
        })
    }
}

fn clearing() -> Edit {
    let mut edit = Edit::default();
    edit.board = Some(Board::default());
    edit
}

fn key_hints() -> Vec<Hint> {
    hints(&[
        ("Space/click", "paint"),
        ("?", "keys"),
        ("Enter", "queue"),
        ("x", "erase"),
        ("f", "fill"),
        ("c", "clear"),
        ("Tab", "colour"),
        ("Esc", "play"),
    ])
}
