//! A match: choosing the opponent, and the rounds.

use std::time::Instant;

use minoline_engine::arena::{Entrant, HostedBot, Level, MAX_LEVEL, Program};
use minoline_protocol::commands::{Forfeit, NewMatch, Rematch};
use minoline_protocol::types::{Clock, GameId, State, Status};

use super::choice::{Choice, adjustable};
use super::friend::{against_friend, meet_at};
use super::notice::from_menu;
use super::play::{self, COUNTDOWN_MS, Leave};
use super::replay;
use super::results::{self, Next};
use crate::app::App;
use crate::draw::game::{GameView, put_warning, with_opponent};
use crate::draw::page::{MENU_WIDTH, Page, hints, put_hints};
use crate::draw::text::fit_cause;
use crate::engine::try_call;
use crate::error::Result;
use crate::paths;
use crate::terminal::style::Style;

pub fn menu(app: &mut App) -> Result<()> {
    let mut selected = 0;
    loop {
        let (level, rules) = (app.ui.settings().game.bot_level, app.ui.settings().game.rules.clone());
        app.show(|canvas, theme, _, _| {
            let mut page = Page::titled(theme, "VERSUS");
            page.item("Play the bot", &adjustable(format!("level {level}")), selected == 0, MENU_WIDTH);
            page.item("Play a friend", &rules, selected == 1, MENU_WIDTH).blank();
            let pace = format!("It places {} pieces a second", Level::numbered(level).pieces_per_second);
            page.text(if selected == 0 { &pace } else { "They join with one command" }, theme.muted);
            page.draw(canvas, &hints(&[("←→", "level"), ("Enter", "play"), ("↑↓", "move"), ("Esc", "back")]));
        })?;
        match (app.next_choice(&mut selected, 2)?, selected) {
            (Some(Choice::Back), _) => return Ok(()),
            (Some(Choice::Change(step)), 0) => {
                app.ui.config.set("game.bot_level", Some(level.saturating_add_signed(step).clamp(1, MAX_LEVEL)));
            }
            (Some(Choice::Enter), 0) => from_menu(app, |app| against_bot(app, "modern", None, level))?,
            (Some(Choice::Enter), _) if app.remote.is_given() => from_menu(app, |app| against_friend(app, &rules))?,
            (Some(Choice::Enter), _) => from_menu(app, |app| meet_at(app, None, &rules))?,
            _ => {}
        }
    }
}

pub(super) fn new_match(app: &mut App, rules: &str, opponent: Option<String>) -> Result<GameId> {
    let settings = app.ui.settings();
    let mut spec = NewMatch::default();
    spec.rules = Some(rules.into());
    spec.clock = Clock::Realtime;
    spec.player = Some(settings.name.clone());
    spec.handling = settings.handling.into();
    spec.record = true;
    spec.countdown_ms = if settings.game.countdown || opponent.is_none() { COUNTDOWN_MS } else { 0 };
    spec.or_join = opponent.is_none();
    spec.opponent = opponent;
    let started = app.client.call(spec)?;
    Ok(app.adopt(started))
}

/// The client holds both seats and lends one to the bot, so this works through any connection.
/// `command` runs a bot other than the built-in one.
pub fn against_bot(app: &mut App, rules: &str, command: Option<String>, level: u64) -> Result<()> {
    let program = match command {
        Some(command) => Program::Shell(command),
        None => Program::Builtin { executable: paths::PROGRAM.clone(), level },
    };
    app.bot = Some(HostedBot::start(Entrant::paced(program, level))?);
    let played = (|| {
        if !wait(app, "Starting the bot", &[], |app| !app.is_bot_starting())? {
            return Ok(());
        }
        let game = new_match(app, rules, app.bot.as_ref().map(|bot| bot.name().into()))?;
        let seat = app.client.state(game).and_then(|state| Some(state.r#match.as_ref()?.opponent));
        if let (Some(bot), Some(seat)) = (&mut app.bot, seat) {
            bot.take_seat(seat);
        }
        rounds(app, game)
    })();
    app.bot = None;
    played
}

/// `lines` alternate between a sentence and a command. Returns false if the user gives up.
pub(super) fn wait(app: &mut App, title: &str, lines: &[String], is_done: impl Fn(&App) -> bool) -> Result<bool> {
    while !is_done(app) {
        app.show(|canvas, theme, _, _| {
            let mut page = Page::titled(theme, title);
            for pair in lines.chunks(2) {
                for (line, style) in pair.iter().zip([theme.muted, Style::PLAIN]) {
                    page.paragraph(line, canvas.width - 2, style);
                }
                page.blank();
            }
            page.draw(canvas, &hints(&[("Esc", "back"), ("q", "quit")]));
        })?;
        if app.next_choice(&mut 0, 1)? == Some(Choice::Back) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn rounds(app: &mut App, game: GameId) -> Result<()> {
    loop {
        let leave = match play::play(app, game)? {
            Some(Leave::Restart) => {
                let mut forfeit = Forfeit::default();
                forfeit.reason = Some("restarted".into());
                try_call(&mut app.client, game, forfeit)?;
                ask_for_rematch(app, game).map(|()| Leave::Restart)?
            }
            Some(Leave::Menu) => Leave::Menu,
            None => between_rounds(app, game)?,
        };
        if leave == Leave::Menu {
            app.close(game);
            return Ok(());
        }
    }
}

fn ask_for_rematch(app: &mut App, game: GameId) -> Result<()> {
    app.bot.iter_mut().try_for_each(HostedBot::restart_if_failed)?;
    try_call(&mut app.client, game, Rematch::default())?;
    Ok(())
}

/// Returns `Restart` when the next round has begun.
fn between_rounds(app: &mut App, game: GameId) -> Result<Leave> {
    let ended = Instant::now();
    while let Some(state) = app.client.state(game).filter(|state| state.status == Status::Over).cloned() {
        // Once the rematch is asked for, it can start at any moment, and must find the player here.
        let replay = state.replay.as_ref().filter(|_| state.r#match.as_ref().is_some_and(|own| !own.rematch));
        app.show(|canvas, theme, config, mirror| {
            let games = with_opponent(mirror, game);
            let area = GameView::default().draw(canvas, &games, theme, &config.settings.display);
            let has_left =
                games.get(1).and_then(|(_, opponent)| opponent.r#match.as_ref()).is_some_and(|theirs| theirs.left);
            put_hints(
                canvas,
                theme,
                area.bottom() - 1,
                &results::next_hints("rematch", replay.is_some())[usize::from(has_left)..],
            );
            match (games.get(1).and_then(|(_, opponent)| news(&state, opponent)), &state.warning) {
                (Some(news), _) => {
                    canvas.put_centred(canvas.area(), area.y, &fit_cause(&news, canvas.width), Style::BOLD)
                }
                (None, Some(warning)) => put_warning(canvas, theme, area.y, warning),
                (None, None) => {}
            }
        })?;
        match app.next_key()?.map_or(Ok(None), |key| results::next(app, &key, &state.rules, ended))? {
            Some(Next::Leave(Leave::Menu)) => return Ok(Leave::Menu),
            Some(Next::Leave(Leave::Restart)) => ask_for_rematch(app, game)?,
            Some(Next::Replay) => {
                replay.into_iter().try_for_each(|name| from_menu(app, |app| replay::stored(app, name)))?
            }
            None => {}
        }
    }
    Ok(Leave::Restart)
}

fn news(own: &State, opponent: &State) -> Option<String> {
    let theirs = opponent.r#match.as_ref()?;
    let name = if opponent.player == own.player { "Your opponent" } else { &opponent.player };
    Some(match &opponent.reason {
        _ if theirs.rematch && !theirs.left => format!("{name} wants a rematch"),
        _ if theirs.left => format!("{name} has left"),
        _ if own.r#match.as_ref()?.rematch => format!("{name} has not yet accepted"),
        reason => format!("Forfeit: {}", reason.as_ref()?),
    })
}
