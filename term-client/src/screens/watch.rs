//! The spectator's screens: waiting, the list of games, and a game.

use minoline_protocol::types::Status;

use super::choice::{Choice, choose, cycled};
use crate::app::Ui;
use crate::draw::game::GameView;
use crate::draw::page::{Page, hints, put_hints};
use crate::draw::text::fit;
use crate::draw::theme::Theme;
use crate::error::Result;
use crate::spectator::Spectator;
use crate::terminal::Input;
use crate::terminal::canvas::Canvas;
use crate::terminal::key::Key;
use crate::terminal::style::Style;
use crate::wait::Wait;

const ROWS: usize = 16;

pub fn watch(ui: &mut Ui, spectator: &mut Spectator) -> Result<()> {
    let (mut view, mut selected, mut shows_list) = (GameView::default(), 0, false);
    loop {
        for incoming in spectator.run() {
            view.start_effects(&incoming.envelope.message);
        }
        selected = selected.min(spectator.games().len().saturating_sub(1));
        let is_listing = shows_list || spectator.states().is_empty();
        ui.show(|canvas, theme, config| {
            if is_listing {
                view = GameView::default();
                return list(canvas, theme, spectator, selected);
            }
            let states = spectator.states();
            let area = view.draw(canvas, &states, theme, &config.settings.display);
            let ending =
                spectator.watched.as_ref().and_then(|watched| watched.ending.as_ref()).map(|ending| ending.cause);
            let news = ending.or((states[0].1.status == Status::Over).then_some("Game over. Waiting for the next one"));
            canvas.put_centred(canvas.area(), area.y, news.unwrap_or_default(), Style::BOLD);
            put_hints(canvas, theme, area.bottom() - 1, &hints(&[("←→", "switch"), ("Esc", "list"), ("q", "quit")]));
        })?;

        let mut wait = Wait::default();
        spectator.add_to(&mut wait);
        wait.until(view.deadline());
        ui.terminal.sleep(wait)?;
        while let Some(input) = ui.terminal.take() {
            let games: Vec<_> = spectator.games().into_iter().map(|(key, _)| key).collect();
            let choice = match input {
                Input::Key(key) => choose(&key, &mut selected, games.len())?,
                Input::Suspend => ui.terminal.suspend().map(|()| None)?,
                Input::Away => None,
            };
            let current = spectator.watched.as_ref().map(|watched| watched.key);
            let beside = |step| cycled(&games, step, |&key| Some(key) == current);
            let picked = match choice {
                Some(Choice::Enter) if is_listing => games.get(selected),
                Some(Choice::Change(step)) => beside(step),
                Some(Choice::Other(Key::Tab)) => beside(1),
                _ => None,
            };
            shows_list = picked.is_none() && shows_list != (choice == Some(Choice::Back));
            picked.into_iter().for_each(|&key| spectator.watch(key));
        }
    }
}

fn list(canvas: &mut Canvas, theme: &Theme, spectator: &Spectator, selected: usize) {
    let (games, mut page) = (spectator.games(), Page::titled(theme, "WATCH"));
    for (at, &(key, entry)) in games.iter().enumerate().skip(selected / ROWS * ROWS).take(ROWS) {
        let status = match entry.status {
            Status::Playing => "",
            Status::Paused => ", paused",
            Status::Over => ", over",
            Status::Waiting => ", waiting",
        };
        page.item(
            &fit(&spectator.players(key), canvas.width / 2 - 4),
            &format!("{}, {}{status}  #{}", entry.mode, entry.rules, entry.game),
            at == selected,
            (canvas.width - 2).min(66),
        );
    }
    match games.len() {
        0 if spectator.is_finished() => page.text("The engine has ended", Style::PLAIN),
        0 => page
            .text("Waiting for a game to start", Style::PLAIN)
            .blank()
            .text("Run `minoline` in another terminal", theme.muted),
        1..=ROWS => &mut page,
        count => page.blank().text(&format!("{} of {count}", selected + 1), theme.muted),
    };
    if let Some(game) = spectator.wanted.filter(|_| spectator.watched.is_none()) {
        page.blank().text(&format!("There is no game {game} yet"), theme.muted);
    }
    let keys = hints(&[("↑↓", "move"), ("Enter", "watch"), ("q", "quit")]);
    page.draw(canvas, &keys[if games.is_empty() { 2 } else { 0 }..]);
}
