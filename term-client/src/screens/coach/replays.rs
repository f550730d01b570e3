//! The stored replays, the newest first, to view, review, keep or delete.

use minoline_protocol::commands::{self, DeleteReplay, KeepReplay};
use minoline_protocol::messages::{Hello, Replays, StoredReplay};

use super::review::review_stored_replay;
use crate::app::App;
use crate::draw::page::{Page, hints};
use crate::draw::text::{day_of, fit, mode_with_length, pad, time};
use crate::error::Result;
use crate::screens::choice::{CHANGE_KEYS, Choice, KeyUse, MOVE_KEYS, choice_or_key_list};
use crate::screens::notice::recover;
use crate::screens::results_page::Ranking;
use crate::screens::solo::view_stored_replay;
use crate::terminal::key::{Key, KeyEvent};
use crate::terminal::style::Style;

const ROWS_PER_PAGE: usize = 15;
const WIDEST_TABLE: i32 = 84;
/// A narrower table has no room for the players and the time of day.
const FULL_TABLE: i32 = 70;

const KEYS: &[KeyUse] = &[
    (MOVE_KEYS, "Move"),
    (CHANGE_KEYS, "Turn the page"),
    ("Enter v", "View the replay"),
    ("c", "Review the game"),
    ("Space", "Keep it, or stop keeping it"),
    ("Backspace Delete", "Delete it"),
    ("Esc", "Back"),
];

pub fn replay_list(app: &mut App) -> Result<()> {
    let mut list = ReplayList::default();
    list.fetch(app)?;
    loop {
        list.draw(app)?;

        let Some(key) = app.next_key()? else { continue };
        let Some(choice) = choice_or_key_list(&mut app.ui, &key, KEYS)? else { continue };
        let total = list.page.total as usize;
        let page_before = list.page_number();
        match choice {
            Choice::Back => return Ok(()),
            Choice::Move(direction) => list.selected = direction.wrap(list.selected, total),
            Choice::Change(direction) => {
                list.selected = ROWS_PER_PAGE * direction.wrap(page_before, total.div_ceil(ROWS_PER_PAGE));
            }
            Choice::Enter | Choice::Other(_) => {
                let outcome = list.act(app, &key);
                recover(app, outcome)?;
                list.fetch(app)?;
            }
        }
        if list.page_number() != page_before {
            list.fetch(app)?;
        }
    }
}

#[derive(Default)]
struct ReplayList {
    /// This is the page that has the selected replay.
    page: Replays,
    /// This counts from the newest of all.
    selected: usize,
}

impl ReplayList {
    fn page_number(&self) -> usize {
        self.selected / ROWS_PER_PAGE
    }

    fn fetch(&mut self, app: &mut App) -> Result<()> {
        let mut command = commands::Replays::default();
        command.offset = (self.page_number() * ROWS_PER_PAGE) as u64;
        command.page_size = Some(ROWS_PER_PAGE as u64);
        self.page = app.call(command)?;
        if let Some(warning) = &self.page.warning {
            app.ui.tell(warning);
        }

        // Replays may have gone since the last look.
        let last = (self.page.total as usize).saturating_sub(1);
        if self.selected > last {
            self.selected = last;
            return self.fetch(app);
        }
        Ok(())
    }

    fn selected_replay(&self) -> Option<&StoredReplay> {
        self.page.replays.get(self.selected % ROWS_PER_PAGE)
    }

    fn act(&self, app: &mut App, key: &KeyEvent) -> Result<()> {
        let Some(stored) = self.selected_replay() else { return Ok(()) };
        match key.latin() {
            Key::Enter | Key::Char('v') => view_stored_replay(app, &stored.replay)?,
            Key::Char('c') => review_stored_replay(app, &stored.replay)?,
            Key::Char(' ') => {
                let reply = app.call(KeepReplay::new(&stored.replay, !stored.kept));
                app.tell_if_refused(reply)?;
            }
            Key::Backspace | Key::Delete if app.ui.confirm(key, "delete it for good") => {
                let reply = app.call(DeleteReplay::new(&stored.replay));
                app.tell_if_refused(reply)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn draw(&self, app: &mut App) -> Result<()> {
        let rows: Vec<Row> = self.page.replays.iter().map(|stored| Row::of(stored, app.client.hello())).collect();
        app.show(|canvas, theme, _, _| {
            let columns = WIDEST_TABLE.min(canvas.width - 2);
            let mut page = Page::titled(theme, "REPLAYS");
            page.text(&Row::header().to_line(columns), theme.muted);

            let table_end = page.height() + ROWS_PER_PAGE;
            for (index, row) in rows.iter().enumerate() {
                let is_selected = index == self.selected % ROWS_PER_PAGE;
                page.text(&row.to_line(columns), if is_selected { theme.accent.reversed() } else { Style::PLAIN });
            }
            if rows.is_empty() {
                page.blank().text("No replays yet", theme.muted);
            }
            page.set_height(table_end).blank();

            let footnote = self
                .selected_replay()
                .map(|stored| format!("{} of {}. {}", self.selected + 1, self.page.total, fate_of(stored)));
            page.footnote(&footnote.unwrap_or_default(), columns, 2, theme.muted);
            let keys = [("Enter", "view"), ("c", "review"), ("?", "keys"), ("Space", "keep"), ("Delete", "delete")];
            page.draw(canvas, &hints(&[&keys[..], &[("Esc", "back")]].concat()));
        })
    }
}

fn fate_of(stored: &StoredReplay) -> String {
    match &stored.error {
        Some(error) => format!("It cannot be read: {error}."),
        None if stored.in_play => "It is being played.".into(),
        None if stored.kept => "It is kept until you delete it.".into(),
        None if stored.results.is_empty() => "It is unfinished.".into(),
        None if stored.ranked => "It stays as long as its high score.".into(),
        None => "It stays until your replays need too much room.".into(),
    }
}

struct Row {
    is_kept: bool,
    day: String,
    time_of_day: String,
    game: String,
    players: String,
    result: String,
}

impl Row {
    fn header() -> Self {
        let [day, time_of_day, game, players, result] = ["Date", "", "Game", "Player", "Result"].map(String::from);
        Self { is_kept: false, day, time_of_day, game, players, result }
    }

    fn of(stored: &StoredReplay, hello: &Hello) -> Self {
        let name = stored.title.clone().unwrap_or_else(|| mode_with_length(&stored.mode, stored.length));
        Self {
            is_kept: stored.kept,
            day: day_of(&stored.date).into(),
            time_of_day: stored.date.get(11..16).unwrap_or_default().into(),
            game: if stored.error.is_some() { stored.replay.clone() } else { format!("{name}, {}", stored.rules) },
            players: stored.players.join(" v "),
            result: result_of(stored, hello),
        }
    }

    fn to_line(&self, columns: i32) -> String {
        let mark = if self.is_kept { '●' } else { ' ' };
        let day = pad(&self.day, 10);
        let result = format!("{:>10}", fit(&self.result, 10));
        if columns < FULL_TABLE {
            return format!("{mark}{day} {} {result}", pad(&self.game, columns - 23));
        }
        let room = columns - 34;
        let (game, players) = (pad(&self.game, room / 2), pad(&self.players, room - room / 2));
        format!("{mark} {day} {:5}  {game} {players} {result} ", self.time_of_day)
    }
}

/// The result of a match is that of its first player.
fn result_of(stored: &StoredReplay, hello: &Hello) -> String {
    match (&stored.results[..], Ranking::of_mode(hello, &stored.mode)) {
        ([], _) if stored.error.is_some() => "unreadable".into(),
        ([], _) => "unfinished".into(),
        ([first, _], _) if first.outcome == "won" => "won".into(),
        ([_, second], _) if second.outcome == "won" => "lost".into(),
        ([_, _, ..], _) => "drawn".into(),
        ([only], Ranking::Time) if only.outcome == "goal" => time(only.time_ms, 3),
        ([only], Ranking::Survival) => time(only.time_ms, 3),
        ([only], Ranking::Time | Ranking::Combo) => format!("{} lines", only.lines),
        ([only], Ranking::Score) => only.score.to_string(),
    }
}
