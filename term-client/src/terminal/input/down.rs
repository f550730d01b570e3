//! The keys that are down, on a terminal that reports releases.

use crate::terminal::key::{Key, KeyEvent, Motion};

#[derive(Default)]
pub struct KeysDown {
    /// The keys are in the order in which they went down.
    keys: Vec<DownKey>,
}

struct DownKey {
    press: KeyEvent,
    is_spent: bool,
}

impl KeysDown {
    /// Notes an event, and returns whether a screen should see it.
    pub fn admit(&mut self, event: &KeyEvent) -> bool {
        if event.motion == Motion::Repeat {
            return self.keys.iter().any(|down| down.press.key == event.key && !down.is_spent);
        }

        self.keys.retain(|down| down.press.key != event.key);
        if event.motion == Motion::Press {
            self.keys.push(DownKey { press: *event, is_spent: false });
        }
        true
    }

    pub fn is_spent(&self, key: Key) -> bool {
        self.keys.iter().any(|down| down.press.key == key && down.is_spent)
    }

    pub fn spend(&mut self, key: Key) {
        for down in &mut self.keys {
            if down.press.key == key {
                down.is_spent = true;
            }
        }
    }

    pub fn spend_all(&mut self) {
        for down in &mut self.keys {
            // A Ctrl that the game has no use for is down because Ctrl-C or Ctrl-Z is about to follow.
            if !is_ctrl(down.press.key) {
                down.is_spent = true;
            }
        }
    }

    /// Returns the press of each key that is down.
    pub fn presses(&self) -> Vec<KeyEvent> {
        self.keys.iter().map(|down| down.press).collect()
    }

    /// Returns whether Ctrl is down only as a key of the game, and so modifies nothing.
    pub fn is_ctrl_spent(&self) -> bool {
        let mut is_spent = false;
        for down in &self.keys {
            if is_ctrl(down.press.key) {
                if !down.is_spent {
                    return false;
                }
                is_spent = true;
            }
        }
        is_spent
    }
}

fn is_ctrl(key: Key) -> bool {
    matches!(key, Key::LEFT_CTRL | Key::RIGHT_CTRL)
}
