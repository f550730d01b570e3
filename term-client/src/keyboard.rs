//! Turns key events into the engine's commands, for a terminal with or without key releases.

use std::time::{Duration, Instant};

use minoline_protocol::commands::{Command, Input, Press, Release};
use minoline_protocol::types::Action;

use crate::terminal::key::Key;

/// Auto-repeat comes at least this fast, and fingers do not.
const REPEAT_GAP: Duration = Duration::from_millis(95);
/// Once a key is known to be held, a network may stall this long between repeats.
const STALL: Duration = Duration::from_millis(180);
/// When a held key's first repeat comes, on usual settings.
const FIRST_REPEAT: std::ops::Range<Duration> = Duration::from_millis(190)..Duration::from_millis(750);
/// Presses this close together were typed earlier and arrived as one packet.
const SAME_PACKET: Duration = Duration::from_millis(5);

fn tap(action: Action) -> Command {
    Command::Input(Input::tap(action))
}

#[derive(Default)]
pub struct Keyboard {
    /// The keys for which a `press` has been sent and no `release`.
    held: Vec<(Key, Action)>,
    last_drop: Option<(Instant, Drop)>,
}

/// Without releases, a held hard-drop key shows only in its rhythm.
#[derive(Clone, Copy, PartialEq)]
enum Drop {
    Sent,
    /// It came when a first repeat would, so it waits to see whether more follow.
    InDoubt,
    Repeating,
}

impl Keyboard {
    /// A key went down on a terminal that will report its release.
    pub fn press(&mut self, key: Key, action: Action) -> Command {
        if !matches!(action, Action::Left | Action::Right | Action::SoftDrop) {
            return tap(action);
        }
        self.held.push((key, action));
        Command::Press(Press::new(action))
    }

    pub fn release(&mut self, key: Key) -> Option<Command> {
        let &(_, action) = self.held.iter().find(|&&(held, _)| held == key)?;
        self.held.retain(|&(held, _)| held != key);
        self.held.iter().all(|&(_, other)| other != action).then_some(Command::Release(Release::new(action)))
    }

    pub fn release_all(&mut self) -> Vec<Command> {
        self.last_drop = None;
        self.held.drain(..).map(|(_, action)| Command::Release(Release::new(action))).collect()
    }

    /// A press or a repeat, on a terminal that does not tell which.
    pub fn stroke(&mut self, action: Action, now: Instant) -> Vec<Command> {
        let last = self.last_drop.take().map(|(at, drop)| (now - at, drop));
        let drop = match last {
            _ if action != Action::HardDrop => None,
            Some((gap, Drop::Repeating)) if gap < STALL => Some(Drop::Repeating),
            Some((gap, _)) if (SAME_PACKET..REPEAT_GAP).contains(&gap) => Some(Drop::Repeating),
            Some((gap, _)) if FIRST_REPEAT.contains(&gap) => Some(Drop::InDoubt),
            _ => Some(Drop::Sent),
        };
        self.last_drop = drop.map(|drop| (now, drop));
        let was_deliberate = matches!(last, Some((_, Drop::InDoubt))) && drop != Some(Drop::Repeating);
        let acts_now = matches!(drop, None | Some(Drop::Sent));
        was_deliberate.then(|| tap(Action::HardDrop)).into_iter().chain(acts_now.then(|| tap(action))).collect()
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.last_drop.filter(|&(_, drop)| drop == Drop::InDoubt).map(|(at, _)| at + REPEAT_GAP)
    }

    /// A drop in doubt that no repeat has followed was meant.
    pub fn due(&mut self, now: Instant) -> Option<Command> {
        self.deadline().filter(|&deadline| deadline <= now)?;
        self.last_drop = self.last_drop.map(|(at, _)| (at, Drop::Sent));
        Some(tap(Action::HardDrop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds at which drops are sent, for strokes at the given ones.
    fn drops(strokes: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let (start, mut keyboard, strokes) = (Instant::now(), Keyboard::default(), Vec::from_iter(strokes));
        let mut sent = Vec::new();
        for ms in 0..5000 {
            let now = start + Duration::from_millis(ms);
            sent.extend(keyboard.due(now).map(|_| ms));
            for _ in strokes.iter().filter(|&&at| at == ms) {
                sent.extend(keyboard.stroke(Action::HardDrop, now).iter().map(|_| ms));
            }
        }
        sent
    }

    #[test]
    fn a_held_key_drops_one_piece() {
        for (delay, period) in [(250, 30), (500, 33), (660, 40), (420, 90), (30, 30)] {
            assert_eq!(drops([0].into_iter().chain((delay..3000).step_by(period))), [0], "{delay} {period}");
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
        let (start, mut keyboard) = (Instant::now(), Keyboard::default());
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
