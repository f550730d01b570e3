//! The replay viewer. The engine does the playing; this only asks and draws.

use minoline_protocol::wire::{Clock, Command, Fork, Nothing, OpenReplay, Playback, Status, SteerPlayback};

use super::notice::{from_menu, notice};
use super::play::Leave;
use super::solo;
use crate::app::{App, Event};
use crate::draw::game::{Stage, with_opponent};
use crate::draw::page::{hints, put_hints, put_line};
use crate::draw::text::time;
use crate::draw::theme::Theme;
use crate::error::{Error, Result};
use crate::terminal::canvas::{Canvas, width};
use crate::terminal::key::{Key, Motion};
use crate::terminal::style::Style;

const SEEK_MS: u64 = 5000;
const SPEEDS: std::ops::RangeInclusive<f64> = 0.125..=32.0;

pub fn stored(app: &mut App, name: &str) -> Result<()> {
    let (game, _) = app
        .link
        .start(None, &Command::OpenReplay(OpenReplay { replay: Some(name.into()), ..OpenReplay::default() }))?;
    view(app, game)
}

pub fn view(app: &mut App, game: u64) -> Result<()> {
    if let Some(warning) = app.link.state(game).and_then(|state| state.warning.clone()) {
        notice(app, "The replay is incomplete", &[&warning])?;
    }
    app.link.send(Some(game), &Command::Playback(SteerPlayback { playing: Some(true), ..SteerPlayback::default() }));
    let mut stage = Stage::default();
    while let Some(playback) = app.link.state(game).and_then(|state| state.playback.clone()) {
        app.show(|canvas, theme, config, link| {
            let area = stage.draw(canvas, &with_opponent(link, game), theme, &config.settings.display);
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
        let key = match app.next_event(stage.deadline())? {
            Event::Key(key) if key.motion != Motion::Release => key.latin(),
            Event::Message(message) => {
                stage.note(&message);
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
                .try_for_each(|asked| app.link.try_call(game, &Command::Playback(asked)).map(drop))?,
        }
    }
    app.link.let_go(game, Command::Close);
    Ok(())
}

fn steering(key: Key, now: &Playback) -> Option<SteerPlayback> {
    let mut asked = SteerPlayback::default();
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
fn take_over(app: &mut App, replay: u64) -> Result<()> {
    app.link
        .call(Some(replay), &Command::Playback(SteerPlayback { playing: Some(false), ..SteerPlayback::default() }))?;
    if app.link.state(replay).is_some_and(|state| state.status == Status::Over) {
        return notice(
            app,
            "The game is over here",
            &["Seek or step back to a moment before its end, and take over there."],
        );
    }
    loop {
        let (game, _) = app
            .link
            .start(Some(replay), &Command::Fork(Fork { seed: None, clock: Clock::Realtime, practice: true }))?;
        // The pause lets go of the keys that the recorded player was holding.
        app.link.send(Some(game), &Command::Pause(Nothing {}));
        app.link.send(Some(game), &Command::SetHandling(app.ui.settings().handling.into()));
        app.link.call(Some(game), &Command::Resume(Nothing {}))?;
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
