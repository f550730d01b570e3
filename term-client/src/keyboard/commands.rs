//! Turns the player's keys into the engine's commands.
//!
//! Some terminals report when a key comes up. There a held key becomes `press` and `release`, and the engine
//! repeats it. On the others each stroke becomes a tap, which says so if it is a held key's repeat.

use std::time::Instant;

use minoline_protocol::commands::{Command, Handling, Initial, Input, Press, Release};
use minoline_protocol::messages::Message;
use minoline_protocol::types::Action;

use super::drop_gap::DropGap;
use crate::terminal::input::{Inputs, TOO_FAST_FOR_A_FINGER};
use crate::terminal::key::{Key, KeyEvent};

/// What the engine has been told of the player's keys in one game.
#[derive(Default)]
pub struct Keyboard {
    /// The keys for which a `press` has been sent and no `release`.
    held: Vec<HeldKey>,
    /// When the last stroke arrived, if that was of the hard-drop key.
    last_drop: Option<Instant>,
    drop_gap: DropGap,
}

#[derive(Clone, Copy)]
struct HeldKey {
    key: Key,
    action: Action,
}

impl Keyboard {
    /// `handling` is that of the game.
    pub fn new(handling: &Handling) -> Self {
        Self { drop_gap: DropGap::new(handling), ..Self::default() }
    }

    pub fn note_message(&mut self, message: &Message) {
        self.drop_gap.note_message(message);
    }

    /// Handles the press that was last taken from `inputs`.
    pub fn press(&mut self, event: &KeyEvent, action: Action, inputs: &mut Inputs) -> Vec<Command> {
        match self.command_for(event, action, inputs) {
            Some(drop) if action == Action::HardDrop => self.drop_gap.commands_for(drop, event, inputs.arrival()),
            Some(command) => vec![command],
            None => Vec::new(),
        }
    }

    fn command_for(&mut self, event: &KeyEvent, action: Action, inputs: &mut Inputs) -> Option<Command> {
        // Without releases, the terminal's own repeats must move the piece. They must not drop piece after piece.
        if event.has_release || action == Action::HardDrop {
            inputs.spend(event.key);
        }

        if !event.has_release {
            if inputs.is_auto_repeat() && action != Action::HardDrop {
                return Some(Input::repeat(action).into());
            }
            return self.stroke(action, inputs.arrival().at);
        }
        if matches!(action, Action::HardDrop | Action::Undo) {
            return Some(Input::tap(action).into());
        }
        self.held.push(HeldKey { key: event.key, action });
        Some(Press::new(action).into())
    }

    fn stroke(&mut self, action: Action, at: Instant) -> Option<Command> {
        let last_drop = self.last_drop.take();
        if action == Action::HardDrop {
            self.last_drop = Some(at);
            let has_bounced = last_drop.is_some_and(|last| TOO_FAST_FOR_A_FINGER.contains(&(at - last)));
            if has_bounced {
                return None;
            }
        }
        Some(Input::tap(action).into())
    }

    /// Handles a key that came up. An action that has several keys is released with the last of them.
    pub fn release(&mut self, key: Key) -> Option<Command> {
        let action = self.held.iter().find(|held| held.key == key)?.action;
        self.held.retain(|held| held.key != key);

        let is_still_held = self.held.iter().any(|held| held.action == action);
        if is_still_held { None } else { Some(Release::new(action).into()) }
    }

    /// Lets every key go.
    pub fn release_all(&mut self) -> Vec<Command> {
        self.held.drain(..).map(|held| Release::new(held.action).into()).collect()
    }
}

/// Returns whether a key that is down already as play begins should act. It `is_spent` if it has acted before.
pub fn carries_into_play(action: Action, is_spent: bool, handling: &Handling) -> bool {
    let is_on = |initial| initial == Some(Initial::Held) || (initial == Some(Initial::Tap) && !is_spent);
    match action {
        Action::Left | Action::Right => true,
        Action::SoftDrop => handling.soft_drop_carries != Some(false),
        Action::RotateCw | Action::RotateCcw | Action::Rotate180 => is_on(handling.initial_turn),
        Action::Hold => is_on(handling.initial_hold),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_drop_key_that_bounces_drops_once() {
        let mut keyboard = Keyboard::default();
        let start = Instant::now();
        let mut drops_at = |ms| keyboard.stroke(Action::HardDrop, start + Duration::from_millis(ms)).is_some();

        assert_eq!([0, 30, 200, 200].map(&mut drops_at), [true, false, true, true]);
    }

    #[test]
    fn an_action_is_held_until_its_last_key_is_up() {
        let mut keyboard = Keyboard::default();
        for key in [Key::Left, Key::Char('h')] {
            let event = KeyEvent { has_release: true, ..KeyEvent::press(key) };
            keyboard.press(&event, Action::Left, &mut Inputs::default());
        }

        assert_eq!(keyboard.release(Key::Left), None);
        assert_eq!(keyboard.release(Key::Char('h')), Some(Command::Release(Release::new(Action::Left))));
    }
}
