//! The inputs that wait for a screen. Keys are judged as they are taken, because a screen may spend them.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use super::down::KeysDown;
use super::packet::Arrival;
use super::rhythm::Rhythm;
use crate::terminal::decode::MouseEvent;
use crate::terminal::key::{Key, KeyEvent, Motion};

/// Something from the terminal that a screen must act on.
#[derive(Debug, PartialEq)]
pub enum Input {
    Key(KeyEvent),
    /// Text that was pasted. Its only control character is `\n`.
    Paste(String),
    /// This comes only while the terminal has been asked to report the mouse.
    Mouse(MouseEvent),
    /// The player cannot see or control the game: focus is lost, or the process is about to stop.
    Away,
    /// The user wants the shell back. This follows an `Away`; act on that, and then call `Terminal::suspend`.
    Suspend,
}

struct Queued {
    input: Input,
    arrival: Arrival,
}

pub struct Inputs {
    queue: VecDeque<Queued>,
    /// How the input arrived that was taken last.
    arrival: Arrival,
    down: KeysDown,
    rhythm: Rhythm,
}

impl Default for Inputs {
    fn default() -> Self {
        let arrival = Arrival::first_of(Rc::default(), Instant::now());
        Self { queue: VecDeque::new(), arrival, down: KeysDown::default(), rhythm: Rhythm::default() }
    }
}

impl Inputs {
    /// Queues inputs that arrived together.
    pub(in crate::terminal) fn push_packet(&mut self, inputs: Vec<Input>, at: Instant) {
        let presses = inputs.iter().filter_map(press_in).collect();
        let mut arrival = Arrival::first_of(presses, at);
        for input in inputs {
            let is_press = press_in(&input).is_some();
            self.queue.push_back(Queued { input, arrival: arrival.clone() });
            if is_press {
                arrival.move_to_next_press();
            }
        }
    }

    /// Returns when `take` will have a key even if no more arrive.
    pub(in crate::terminal) fn deadline(&self) -> Option<Instant> {
        self.rhythm.deadline()
    }

    pub(in crate::terminal) fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.deadline().is_none_or(|deadline| Instant::now() < deadline)
    }

    /// Returns the oldest input that a screen should see.
    pub(in crate::terminal) fn take(&mut self, now: Instant) -> Option<Input> {
        let input = self.next_admitted(now)?;
        match input {
            // These two lead from screen to screen.
            Input::Key(KeyEvent { key: key @ (Key::Enter | Key::Esc), .. }) => self.spend(key),
            // The releases will go to another window.
            Input::Away => self.down = KeysDown::default(),
            _ => {}
        }
        Some(input)
    }

    fn next_admitted(&mut self, now: Instant) -> Option<Input> {
        loop {
            if self.is_doubt_over(now)
                && let Some(stroke) = self.rhythm.take_held_back()
            {
                self.arrival = stroke.arrival.clone();
                return Some(Input::Key(stroke.event));
            }

            let Queued { input, arrival } = self.queue.pop_front()?;
            self.arrival = arrival;
            let Input::Key(mut event) = input else { return Some(input) };

            let is_admitted = if event.has_release {
                self.down.admit(&event)
            } else {
                self.rhythm.admit(event, self.arrival.clone())
            };
            if is_admitted {
                event.ctrl &= !self.down.is_ctrl_spent();
                return Some(Input::Key(event));
            }
        }
    }

    /// Anything but a repeat shows that a stroke in doubt was meant, and so does silence.
    fn is_doubt_over(&self, now: Instant) -> bool {
        let Some(deadline) = self.deadline() else { return false };
        match self.queue.front() {
            Some(Queued { input: Input::Key(event), arrival }) => !self.rhythm.is_repeat(event, arrival.at),
            Some(_) => true,
            None => deadline <= now,
        }
    }

    /// Returns how the latest input arrived.
    pub fn arrival(&self) -> &Arrival {
        &self.arrival
    }

    /// Returns whether the latest stroke of a terminal without releases has the rhythm of a held key.
    pub fn is_auto_repeat(&self) -> bool {
        self.rhythm.is_held()
    }

    /// Returns the press of each key that is known to be down, the earliest first.
    pub fn keys_down(&self) -> Vec<KeyEvent> {
        self.down.presses()
    }

    /// Returns whether a key that is down has had its effect.
    pub fn is_spent(&self, key: Key) -> bool {
        self.down.is_spent(key)
    }

    /// Makes a key do nothing more until it is pressed again. It does not repeat, and a Ctrl does not modify.
    pub fn spend(&mut self, key: Key) {
        self.down.spend(key);
        self.rhythm.spend(key);
    }

    /// Spends every key that is down, so that none of them acts on the next screen.
    pub fn spend_all(&mut self) {
        self.down.spend_all();
        self.rhythm.spend_last();
    }
}

fn press_in(input: &Input) -> Option<KeyEvent> {
    match input {
        Input::Key(event) if event.motion == Motion::Press => Some(*event),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const SPACE: Key = Key::Char(' ');

    /// Strikes keys at the given milliseconds, for a screen that spends Space. Returns what it sees, and when.
    fn seen(strokes: &[(u64, Key)]) -> Vec<(u64, Key)> {
        let start = Instant::now();
        let mut inputs = Inputs::default();

        let mut seen = Vec::new();
        for ms in 0..5000 {
            let now = start + Duration::from_millis(ms);
            for &(_, key) in strokes.iter().filter(|(at, _)| *at == ms) {
                inputs.push_packet(vec![Input::Key(KeyEvent::press(key))], now);
            }
            while let Some(Input::Key(event)) = inputs.take(now) {
                seen.push((ms, event.key));
                inputs.spend(SPACE);
            }
        }
        seen
    }

    fn times_seen(key: Key, times: &[u64]) -> Vec<u64> {
        let strokes: Vec<(u64, Key)> = times.iter().map(|&ms| (ms, key)).collect();
        seen(&strokes).iter().map(|&(ms, _)| ms).collect()
    }

    #[test]
    fn a_held_key_acts_once_if_it_is_spent_and_else_repeats_at_once() {
        for (delay, period) in [(250, 30), (500, 33), (660, 40), (420, 90), (30, 30), (120, 33), (180, 33), (1000, 33)]
        {
            let mut times = vec![0];
            times.extend((delay..3000).step_by(period));

            assert_eq!(times_seen(SPACE, &times), [0], "{delay} {period}");
            assert_eq!(times_seen(Key::Enter, &times), [0], "{delay} {period}");
            assert_eq!(times_seen(Key::Left, &times), times);
        }
    }

    #[test]
    fn deliberate_strokes_all_count() {
        assert_eq!(times_seen(SPACE, &[0, 110, 230, 400]), [0, 205, 325, 495]);
        assert_eq!(times_seen(SPACE, &[0, 300, 600, 2000]), [0, 395, 695, 2000]);
        assert_eq!(times_seen(SPACE, &[0, 0, 0]), [0, 0, 0]);
    }

    #[test]
    fn another_key_ends_the_doubt_in_order() {
        let strokes = [(0, SPACE), (300, SPACE), (320, Key::Left), (340, SPACE)];
        assert_eq!(seen(&strokes), [(0, SPACE), (320, SPACE), (320, Key::Left), (340, SPACE)]);
    }
}
