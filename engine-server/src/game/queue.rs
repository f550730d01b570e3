//! The pieces to come.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::piece::Kind;
use super::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Randomizer {
    Bag,
    Uniform,
    /// A T, then uniform.
    UniformAfterT,
    /// The NES game's, which depends on the frame of each draw.
    Nes,
}

/// A piece is drawn only when it comes into view, so the generator holds all that is unseen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    upcoming: VecDeque<Kind>,
    previews: u8,
    source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Bag { random: Random, left: Vec<Kind> },
    Uniform { random: Random },
    Nes(NesSource),
}

impl Queue {
    /// `scripted` comes first, and then the randomizer from its start.
    pub fn new(randomizer: Randomizer, seed: u64, previews: u8, scripted: &[Kind]) -> Self {
        let random = Random::new(seed);
        let source = match randomizer {
            Randomizer::Bag => Source::Bag { random, left: Vec::new() },
            Randomizer::Uniform | Randomizer::UniformAfterT => Source::Uniform { random },
            Randomizer::Nes => Source::Nes(NesSource { bits: nes_bits(seed), frame: 0, count: 0, last: None }),
        };
        let first = if randomizer == Randomizer::UniformAfterT && scripted.is_empty() { &[Kind::T] } else { scripted };
        let mut queue = Self { upcoming: first.iter().copied().collect(), previews, source };
        queue.fill(0);
        queue
    }

    pub fn visible(&self) -> impl Iterator<Item = Kind> {
        self.upcoming.iter().copied().take(self.previews.into())
    }

    /// How many pieces are drawn or scripted.
    pub fn known(&self) -> usize {
        self.upcoming.len()
    }

    /// The piece that `take` would give.
    pub fn peek(&self, frame: u64) -> Kind {
        self.upcoming.front().copied().unwrap_or_else(|| self.source.clone().draw(frame))
    }

    pub fn take(&mut self, frame: u64) -> Kind {
        let kind = self.upcoming.pop_front().unwrap_or_else(|| self.source.draw(frame));
        self.fill(frame);
        kind
    }

    /// Runs a generator that goes by the clock as if `frames` had passed.
    pub fn skip_frames(&mut self, frames: u64) {
        if let Source::Nes(source) = &mut self.source {
            source.bits = nes_steps(source.bits, frames);
        }
    }

    pub fn put_back(&mut self, kind: Kind) {
        self.upcoming.push_front(kind);
    }

    fn fill(&mut self, frame: u64) {
        while self.upcoming.len() < self.previews.into() {
            self.upcoming.push_back(self.source.draw(frame));
        }
    }

    /// Replaces all that a player cannot know. A bag keeps what is left in it.
    pub fn reseed(&mut self, seed: u64) {
        self.upcoming.truncate(self.previews.into());
        match &mut self.source {
            Source::Bag { random, .. } | Source::Uniform { random } => *random = Random::new(seed),
            Source::Nes(source) => source.bits = nes_bits(seed),
        }
    }
}

impl Source {
    fn draw(&mut self, frame: u64) -> Kind {
        match self {
            Self::Bag { random, left } => {
                if left.is_empty() {
                    left.extend(Kind::ALL);
                }
                left.remove(random.below(left.len()))
            }
            Self::Uniform { random } => Kind::ALL[random.below(7)],
            Self::Nes(source) => source.draw(frame),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct NesSource {
    /// A shift register that steps once a frame. It is brought up to date at each draw.
    bits: u16,
    frame: u64,
    count: u8,
    last: Option<Kind>,
}

const NES_POWER_ON: u16 = 0x8988;
const NES_PERIOD: u64 = 32767;
const NES_PIECES: [(Kind, usize); 7] =
    [(Kind::T, 2), (Kind::J, 7), (Kind::Z, 8), (Kind::O, 10), (Kind::S, 11), (Kind::L, 14), (Kind::I, 18)];

/// The seed is the number of frames that the console has been on.
fn nes_bits(seed: u64) -> u16 {
    nes_steps(NES_POWER_ON, seed)
}

fn nes_steps(bits: u16, steps: u64) -> u16 {
    (0..steps % NES_PERIOD).fold(bits, |bits, _| bits >> 1 | ((bits >> 1 ^ bits >> 9) & 1) << 15)
}

impl NesSource {
    fn draw(&mut self, frame: u64) -> Kind {
        self.bits = nes_steps(self.bits, frame.saturating_sub(self.frame));
        self.frame = frame;
        self.count = self.count.wrapping_add(1);
        let first = NES_PIECES.get((usize::from(self.bits >> 8) + usize::from(self.count)) % 8);
        let kind = match first {
            Some(&(kind, _)) if Some(kind) != self.last => kind,
            _ => {
                self.bits = nes_steps(self.bits, 1);
                let last_id = NES_PIECES.iter().find(|(kind, _)| Some(*kind) == self.last).map_or(0, |&(_, id)| id);
                NES_PIECES[(usize::from(self.bits >> 8) % 8 + last_id) % 7].0
            }
        };
        self.last = Some(kind);
        kind
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deal(randomizer: Randomizer, seed: u64, count: usize) -> String {
        let mut queue = Queue::new(randomizer, seed, 5, &[]);
        (0..count).map(|_| char::from(queue.take(0).letter())).collect()
    }

    #[test]
    fn sequences_are_pinned() {
        assert_eq!(deal(Randomizer::Bag, 0, 21), "TIZOLJSTZIJLSOTOISJLZ");
        assert_eq!(deal(Randomizer::UniformAfterT, 0, 21), "TTOTLTTOTOSSLOOTZLZZZ");
    }

    #[test]
    fn a_bag_bounds_droughts_at_twelve_and_runs_of_s_and_z_at_four() {
        let (mut longest_drought, mut longest_run) = (0, 0);
        for seed in 0..200 {
            let pieces = deal(Randomizer::Bag, seed, 700);
            for letter in "IOTJLSZ".chars() {
                longest_drought = pieces.split(letter).map(str::len).fold(longest_drought, usize::max);
            }
            longest_run = pieces.split(|c| c != 'S' && c != 'Z').map(str::len).fold(longest_run, usize::max);
        }
        assert_eq!((longest_drought, longest_run), (12, 4));
    }

    #[test]
    fn reseeding_keeps_the_previews_and_the_bag() {
        let mut queue = Queue::new(Randomizer::Bag, 1, 2, &[]);
        let seen: Vec<_> = queue.visible().collect();
        queue.reseed(2);
        let mut bag: Vec<_> = (0..7).map(|_| queue.take(0)).collect();
        assert_eq!(bag[..2], seen);
        bag.sort();
        assert_eq!(bag, Kind::ALL);
    }

    #[test]
    fn the_nes_register_has_its_first_values_and_period() {
        assert_eq!([1, 2, 3, 4].map(nes_bits), [0x44c4, 0x2262, 0x1131, 0x0898]);
        assert_eq!(nes_steps(nes_bits(NES_PERIOD - 1), 1), NES_POWER_ON);
    }

    #[test]
    fn the_nes_randomizer_has_the_published_odds() {
        for (last, sixty_fourths) in [(Kind::T, [2, 10, 12, 10, 10, 10, 10]), (Kind::O, [10, 10, 10, 4, 10, 10, 10])] {
            let mut counts = [0_u32; 7];
            for (bits, count) in (0..=u16::MAX).flat_map(|bits| (0..8).map(move |count| (bits, count))) {
                let kind = NesSource { bits, frame: 0, count, last: Some(last) }.draw(0);
                counts[NES_PIECES.iter().position(|piece| piece.0 == kind).unwrap()] += 1;
            }
            assert_eq!(counts.map(|count| count / 8192), sixty_fourths);
        }
    }
}
