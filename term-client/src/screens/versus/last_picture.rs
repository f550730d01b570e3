//! The screen of a match whose engine has gone. It keeps up what there last was to see.

use super::boards::{Captions, draw_boards};
use super::standing::Standing;
use super::summary::draw_summary;
use crate::draw::game::GameView;
use crate::draw::page::hints;
use crate::error::Result;
use crate::screens::choice::{Choice, KeyUse, choice_or_key_list};
use crate::terminal::Input;
use crate::ui::Ui;
use crate::wait::Wait;

const KEYS: &[KeyUse] = &[("Enter Esc", "Go on")];

/// Shows the boards, or the summary of a decided series, until the user goes on. It needs no engine.
pub fn show_last_picture(ui: &mut Ui, standing: &Standing, news: &str) -> Result<()> {
    let captions =
        Captions { news: Some(news.into()), hints: hints(&[("Enter", "go on"), ("?", "keys"), ("q", "quit")]) };
    loop {
        ui.show(|canvas, theme, config| {
            let display = &config.settings().display;
            if standing.is_decided() {
                draw_summary(canvas, theme, display, standing, &captions);
            } else {
                draw_boards(canvas, &mut GameView::default(), theme, display, standing, &captions);
            }
        })?;

        if !ui.terminal.has_input() {
            ui.terminal.sleep(Wait::default())?;
        }
        match ui.take_input()? {
            Some(Input::Key(key))
                if matches!(choice_or_key_list(ui, &key, KEYS)?, Some(Choice::Enter | Choice::Back)) =>
            {
                return Ok(());
            }
            Some(Input::Suspend) => ui.terminal.suspend()?,
            _ => {}
        }
    }
}
