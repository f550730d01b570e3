//! Turns the player's keys into the engine's commands.
//!
//! Some terminals report when a key comes up. There a held key becomes `press` and `release`, and the engine
//! repeats it. The others send the same bytes for a press and for each auto-repeat. Each such *stroke* becomes
//! a tap, except that a held hard-drop key must not drop piece after piece. Only its rhythm gives it away.

use std::ops::Range;
use std::time::{Duration, Instant};

use minoline_protocol::commands::{Command, Input, Press, Release};
use minoline_protocol::types::Action;

use crate::terminal::key::Key;

/// Strokes this close together were typed earlier and arrived as one packet.
const SAME_PACKET: Duration = Duration::from_millis(5);
/// Auto-repeat comes at least this fast, and fingers do not.
const REPEAT_GAP: Duration = Duration::from_millis(95);
/// Once a key is known to be held, a network may stall this long between its repeats.
const LONGEST_STALL: Duration = Duration::from_millis(180);
/// On usual settings, a held key first repeats this long after it went down.
const FIRST_REPEAT: Range<Duration> = Duration::from_millis(190)..Duration::from_millis(750);

/// What is known of the player's keys during a game.
#[derive(Default)]
pub struct Keyboard {
    /// The keys for which a `press` has been sent and no `release`.
    held: Vec<HeldKey>,
    /// The last stroke, if that was of the hard-drop key.
    last_drop: Option<DropStroke>,
}

#[derive(Clone, Copy)]
struct HeldKey {
    key: Key,
    action: Action,
}

#[derive(Clone, Copy)]
struct DropStroke {
    at: Instant,
    verdict: Verdict,
}

/// What a stroke of the hard-drop key is taken for.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    /// The player meant it, and the drop has been sent.
    Deliberate,
    /// It came when a first auto-repeat would. The drop is held back to see whether more repeats follow.
    InDoubt,
    /// The key is being held, and nothing is sent.
    AutoRepeat,
}

impl Keyboard {
    /// Handles a key that went down, on a terminal that will report its release.
    pub fn press(&mut self, key: Key, action: Action) -> Command {
        let can_be_held = matches!(action, Action::Left | Action::Right | Action::SoftDrop);
        if !can_be_held {
            return tap(action);
        }
        self.held.push(HeldKey { key, action });
        Press::new(action).into()
    }

    /// Handles a key that came up. An action that has several keys is released with the last of them.
    pub fn release(&mut self, key: Key) -> Option<Command> {
        let action = self.held.iter().find(|held| held.key == key)?.action;
        self.held.retain(|held| held.key != key);

        let is_still_held = self.held.iter().any(|held| held.action == action);
        if is_still_held { None } else { Some(Release::new(action).into()) }
    }

    /// Lets every key go, and forgets a drop that is in doubt.
    pub fn release_all(&mut self) -> Vec<Command> {
        self.last_drop = None;
        self.held.drain(..).map(|held| Release::new(held.action).into()).collect()
    }

    /// Handles a press or a repeat, on a terminal that does not tell which it is.
    pub fn stroke(&mut self, action: Action, now: Instant) -> Vec<Command> {
        let previous = self.last_drop.take();
        let mut verdict = Verdict::Deliberate;
        if action == Action::HardDrop {
            verdict = judge_drop(previous, now);
            self.last_drop = Some(DropStroke { at: now, verdict });
        }

        let mut commands = Vec::new();
        // Anything but a repeat shows that a drop in doubt was meant, and it must go first.
        let was_in_doubt = previous.is_some_and(|stroke| stroke.verdict == Verdict::InDoubt);
        if was_in_doubt && verdict != Verdict::AutoRepeat {
            commands.push(tap(Action::HardDrop));
        }
        if verdict == Verdict::Deliberate {
            commands.push(tap(action));
        }
        commands
    }

    /// When to call `take_due_drop`, if a drop is in doubt.
    pub fn deadline(&self) -> Option<Instant> {
        match self.last_drop {
            Some(DropStroke { at, verdict: Verdict::InDoubt }) => Some(at + REPEAT_GAP),
            _ => None,
        }
    }

    /// Returns the drop that was in doubt, once it is too late for a repeat to follow it.
    pub fn take_due_drop(&mut self, now: Instant) -> Option<Command> {
        if now < self.deadline()? {
            return None;
        }
        self.last_drop.as_mut()?.verdict = Verdict::Deliberate;
        Some(tap(Action::HardDrop))
    }
}

/// Judges a stroke of the hard-drop key by the time since the one just before it.
fn judge_drop(previous: Option<DropStroke>, now: Instant) -> Verdict {
    let Some(previous) = previous else { return Verdict::Deliberate };
    let gap = now - previous.at;

    let is_still_held = previous.verdict == Verdict::AutoRepeat && gap < LONGEST_STALL;
    let is_too_fast_for_a_finger = (SAME_PACKET..REPEAT_GAP).contains(&gap);
    if is_still_held || is_too_fast_for_a_finger {
        Verdict::AutoRepeat
    } else if FIRST_REPEAT.contains(&gap) {
        Verdict::InDoubt
    } else {
        Verdict::Deliberate
    }
}

fn tap(action: Action) -> Command {
    Input::tap(action).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Strikes the hard-drop key at the given milliseconds, and returns those at which a drop is sent.
    fn drops(strokes: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let strokes = Vec::from_iter(strokes);
        let start = Instant::now();
        let mut keyboard = Keyboard::default();

        let mut sent_at = Vec::new();
        for ms in 0..5000 {
            let now = start + Duration::from_millis(ms);
            if keyboard.take_due_drop(now).is_some() {
                sent_at.push(ms);
            }
            for _ in strokes.iter().filter(|&&at| at == ms) {
                for _ in keyboard.stroke(Action::HardDrop, now) {
                    sent_at.push(ms);
                }
            }
        }
        sent_at
    }

    #[test]
    fn a_held_key_drops_one_piece() {
        for (delay, period) in [(250, 30), (500, 33), (660, 40), (420, 90), (30, 30)] {
            let mut strokes = vec![0];
            strokes.extend((delay..3000).step_by(period));
            assert_eq!(drops(strokes), [0], "{delay} {period}");
        }
    }

    #[test]
    fn deliberate_drops_all_count() {
        assert_eq!(drops([0, 110, 230, 400]), [0, 110, 230, 400]);
        assert_eq!(drops([0, 300, 600, 2000]), [0, 395, 695, 2000]);
        assert_eq!(drops([0, 0, 0]), [0, 0, 0]);
    }

    #[test]
    fn another_key_ends_the_doubt_in_order() {
        let mut keyboard = Keyboard::default();
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        keyboard.stroke(Action::HardDrop, at(0));
        keyboard.stroke(Action::HardDrop, at(300));
        assert_eq!(keyboard.stroke(Action::Left, at(320)), [tap(Action::HardDrop), tap(Action::Left)]);
        assert_eq!(keyboard.stroke(Action::HardDrop, at(340)), [tap(Action::HardDrop)]);
    }

    #[test]
    fn an_action_is_held_until_its_last_key_is_up() {
        let mut keyboard = Keyboard::default();
        keyboard.press(Key::Left, Action::Left);
        keyboard.press(Key::Char('h'), Action::Left);
        assert_eq!(keyboard.release(Key::Left), None);
        assert_eq!(keyboard.release(Key::Char('h')), Some(Command::Release(Release::new(Action::Left))));
    }
}
