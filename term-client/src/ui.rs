//! The terminal together with the player's settings.

use crate::config::{Config, Settings};
use crate::draw::theme::Theme;
use crate::error::Result;
use crate::terminal::Terminal;
use crate::terminal::canvas::Canvas;

/// The terminal, with the settings that decide how things look on it. A spectator needs no more than this.
pub struct Ui {
    pub terminal: Terminal,
    pub config: Config,
}

impl Ui {
    pub fn settings(&self) -> &Settings {
        self.config.settings()
    }

    /// Shows what `draw` puts on a blank canvas.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas, &Theme, &Config)) -> Result<()> {
        let theme = Theme::new(self.settings(), self.terminal.abilities());
        self.terminal.show(|canvas| draw(canvas, &theme, &self.config))?;
        Ok(())
    }

    /// Rings the bell with the next frame, unless the player has turned it off.
    pub fn ring_bell(&mut self) {
        if self.settings().display.bell {
            self.terminal.ring_bell();
        }
    }
}
