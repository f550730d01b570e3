//! The replay viewer. The engine does the playing; this only asks and draws.

use minoline_protocol::client::ClientError;
use minoline_protocol::commands::{self, Close, Fork, Handling, OpenReplay, Pause, Resume};
use minoline_protocol::messages::Snapshot;
use minoline_protocol::types::{Clock, GameId, Playback, Status};

use super::notice::{from_menu, notice};
use super::play::Leave;
use super::solo;
use crate::app::{App, Event};
use crate::draw::game::{GameView, with_opponent};
use crate::draw::page::{hints, put_hints, put_line};
use crate::draw::text::time;
use crate::draw::theme::Theme;
use crate::engine::try_call;
use crate::error::{Error, Result};
use crate::terminal::canvas::{Canvas, width};
use crate::terminal::key::{Key, Motion};
use crate::terminal::style::Style;

const SEEK_MS: u64 = 5000;
const SPEEDS: std::ops::RangeInclusive<f64> = 0.125..=32.0;

pub fn stored(app: &mut App, name: &str) -> Result<()> {
    let mut open = OpenReplay::default();
    open.replay = Some(name.into());
    let game = opened_game(app.client.call(open)?)?;
    view(app, game)
}

/// Returns the game in the reply to an `open_replay` that had no more text to follow.
pub fn opened_game(reply: Option<Snapshot>) -> Result<GameId> {
    match reply {
        Some(snapshot) => Ok(snapshot.game),
        None => Err(ClientError::Nonsense("a reply of the wrong type".into()).into()),
    }
}

fn set_playing(playing: bool) -> commands::Playback {
    let mut command = commands::Playback::default();
    command.playing = Some(playing);
    command
}

pub fn view(app: &mut App, game: GameId) -> Result<()> {
    if let Some(warning) = app.client.state(game).and_then(|state| state.warning.clone()) {
        notice(app, "The replay is incomplete", &[&warning])?;
    }
    app.client.send(Some(game), set_playing(true));
    let mut view = GameView::default();
    while let Some(playback) = app.client.state(game).and_then(|state| state.playback.clone()) {
        app.show(|canvas, theme, config, mirror| {
            let area = view.draw(canvas, &with_opponent(mirror, game), theme, &config.settings.display);
            let keys = [
                ("Space", "pause"),
                ("←→", "seek"),
                ("↑↓", "speed"),
                (",/.", "piece"),
                ("t", "take over"),
                ("Esc", "back"),
            ];
            put_hints(canvas, theme, (area.y - 1).max(0), &hints(&keys));
            progress_bar(canvas, theme, area.bottom() - 1, &playback);
        })?;
        let key = match app.next_event(view.deadline())? {
            Event::Key(key) if key.motion != Motion::Release => key.latin(),
            Event::Message(message) => {
                view.start_effects(&message);
                continue;
            }
            _ => continue,
        };
        match key {
            Key::Esc => break,
            Key::Char('q') => return Err(Error::Quit),
            Key::Char('t') => from_menu(app, |app| take_over(app, game))?,
            // Waited for, so that the next key starts from where this one ends.
            key => steering(key, &playback)
                .into_iter()
                .try_for_each(|asked| try_call(&mut app.client, game, asked).map(drop))?,
        }
    }
    app.client.send(Some(game), Close::default());
    app.client.forget(game);
    Ok(())
}

fn steering(key: Key, now: &Playback) -> Option<commands::Playback> {
    let mut asked = commands::Playback::default();
    match key {
        Key::Char(' ' | 'p') | Key::Enter => {
            asked.playing = Some(!now.playing);
            asked.position_ms = (now.position_ms == now.duration_ms).then_some(0);
        }
        Key::Left | Key::Char('h') => asked.position_ms = Some(now.position_ms.saturating_sub(SEEK_MS)),
        Key::Right | Key::Char('l') => asked.position_ms = Some(now.position_ms.saturating_add(SEEK_MS)),
        Key::Home => asked.position_ms = Some(0),
        Key::End => asked.position_ms = Some(now.duration_ms),
        Key::Char(digit @ '0'..='9') => asked.position_ms = Some(now.duration_ms / 10 * u64::from(digit.to_digit(10)?)),
        Key::Up | Key::Char('k' | '+' | '=') => asked.speed = Some((now.speed * 2.0).min(*SPEEDS.end())),
        Key::Down | Key::Char('j' | '-') => asked.speed = Some((now.speed / 2.0).max(*SPEEDS.start())),
        Key::Char(',') => (asked.playing, asked.pieces) = (Some(false), Some(-1)),
        Key::Char('.') => (asked.playing, asked.pieces) = (Some(false), Some(1)),
        _ => return None,
    }
    Some(asked)
}

/// Plays on from this moment in practice mode. A restart comes back to the same moment.
fn take_over(app: &mut App, replay: GameId) -> Result<()> {
    app.client.call_on(replay, set_playing(false))?;
    if app.client.state(replay).is_some_and(|state| state.status == Status::Over) {
        return notice(
            app,
            "The game is over here",
            &["Seek or step back to a moment before its end, and take over there."],
        );
    }
    loop {
        let mut fork = Fork::default();
        fork.clock = Clock::Realtime;
        fork.practice = true;
        let game = app.client.call_on(replay, fork)?.game;
        // The pause lets go of the keys that the recorded player was holding.
        app.client.send(Some(game), Pause::default());
        app.client.send(Some(game), Handling::from(app.ui.settings().handling));
        app.client.call_on(game, Resume::default())?;
        if solo::play_and_close(app, game)? == Leave::Menu {
            return Ok(());
        }
    }
}

fn progress_bar(canvas: &mut Canvas, theme: &Theme, y: i32, playback: &Playback) {
    let motion = if playback.playing { format!("x{}", playback.speed) } else { "paused".into() };
    let (before, after) =
        (format!("{motion:>6} {} ", time(playback.position_ms, 0)), format!(" {}", time(playback.duration_ms, 0)));
    let length = (canvas.width.min(72) - 1 - width(&before) - width(&after)).max(0) as usize;
    let done =
        ((length as f64 * playback.position_ms as f64 / playback.duration_ms.max(1) as f64) as usize).min(length);
    let line = [
        (before, Style::PLAIN),
        ("━".repeat(done), theme.accent),
        ("─".repeat(length - done), theme.faint),
        (after, theme.muted),
    ];
    put_line(canvas, canvas.area(), y, &line);
}
