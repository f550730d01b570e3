//! The text that stands for a set of queues, in the syntax of solution-finder: `T,[^T]p3`, `*p7`, `SZ*;ZS*`.

use std::iter::Peekable;
use std::sync::atomic::{AtomicBool, Ordering};

use minoline_protocol::text::quoted;
use minoline_protocol::types::Kind;

use super::queue::Queue;

/// A longer text is refused, so that reading one never takes long.
const MAX_PATTERN_BYTES: usize = 10_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PatternError {
    #[error("it has no piece; write letters such as `TIJLOSZ`, or a pattern such as `*p7`")]
    Empty,
    #[error("it is longer than {MAX_PATTERN_BYTES} bytes")]
    TooLong,
    #[error("character {at} is {found}; expected {expected}")]
    Unexpected { at: usize, found: String, expected: &'static str },
    #[error("the `[` at character {0} has no `]`")]
    Unclosed(usize),
    #[error("the brackets at character {0} leave no piece to choose")]
    NoChoice(usize),
    #[error("character {at} names {} a second time within its brackets", kind.letter())]
    Repeated { at: usize, kind: Kind },
    #[error("the `p` at character {at} needs a number from 1 to {most}, which is how many pieces it chooses from")]
    BadCount { at: usize, most: usize },
    #[error("the patterns between `;` must be equally long, and one has {0} pieces where another has {1}")]
    UnequalLengths(usize, usize),
}

/// All of its alternatives give queues of the same length.
#[derive(Clone, Debug)]
pub struct Pattern {
    alternatives: Vec<Vec<Draw>>,
}

/// Every ordered choice of `count` different pieces from `kinds`. A single letter is a draw of one from one.
#[derive(Clone, Debug)]
struct Draw {
    kinds: Vec<Kind>,
    count: usize,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, PatternError> {
        if text.len() > MAX_PATTERN_BYTES {
            return Err(PatternError::TooLong);
        }
        let mut reader = Reader { characters: (1..).zip(text.trim_start_matches('\u{feff}').chars()).peekable() };
        let mut alternatives = Vec::new();
        while reader.characters.peek().is_some() {
            let draws = reader.alternative()?;
            if !draws.is_empty() {
                alternatives.push(draws);
            }
        }

        let length = length_of(alternatives.first().ok_or(PatternError::Empty)?);
        if let Some(other) = alternatives.iter().find(|draws| length_of(draws) != length) {
            return Err(PatternError::UnequalLengths(length, length_of(other)));
        }
        Ok(Self { alternatives })
    }

    /// Returns the pattern that stands for just one queue.
    pub fn exactly(pieces: impl IntoIterator<Item = Kind>) -> Self {
        Self { alternatives: vec![pieces.into_iter().map(|kind| Draw { kinds: vec![kind], count: 1 }).collect()] }
    }

    /// Returns the number of pieces in each of its queues.
    pub fn length(&self) -> usize {
        length_of(&self.alternatives[0])
    }

    /// Returns the pattern of the first `length` pieces.
    pub fn cut(&self, length: usize) -> Self {
        let cut_one = |draws: &Vec<Draw>| {
            let mut kept = Vec::new();
            let mut left = length;
            for draw in draws {
                if left == 0 {
                    break;
                }
                let count = draw.count.min(left);
                kept.push(Draw { kinds: draw.kinds.clone(), count });
                left -= count;
            }
            kept
        };
        Self { alternatives: self.alternatives.iter().map(cut_one).collect() }
    }

    /// Counts its queues without listing them. One that two alternatives give counts twice.
    pub fn count(&self) -> u64 {
        let mut sum: u64 = 0;
        for draws in &self.alternatives {
            let choices = draws.iter().flat_map(|draw| (0..draw.count).map(|taken| (draw.kinds.len() - taken) as u64));
            sum = sum.saturating_add(choices.fold(1, u64::saturating_mul));
        }
        sum
    }

    /// Lists its distinct queues in order. The pattern must have been cut to what a queue has room for.
    /// Once `stop` is set, it lists no more.
    pub fn queues(&self, stop: &AtomicBool) -> Vec<Queue> {
        let mut queues = Vec::with_capacity(self.count() as usize);
        for draws in &self.alternatives {
            complete(&mut Vec::new(), 0, draws, &mut queues, stop);
        }
        queues.sort_unstable();
        queues.dedup();
        queues
    }
}

fn length_of(draws: &[Draw]) -> usize {
    draws.iter().map(|draw| draw.count).sum()
}

/// Adds every queue that starts with `pieces`, of which the last `taken` came from the first of `draws`.
fn complete(pieces: &mut Vec<Kind>, taken: usize, draws: &[Draw], queues: &mut Vec<Queue>, stop: &AtomicBool) {
    let Some(draw) = draws.first() else {
        return queues.push(pieces.iter().copied().collect());
    };
    if stop.load(Ordering::Relaxed) {
        return;
    }
    if taken == draw.count {
        return complete(pieces, 0, &draws[1..], queues, stop);
    }
    for &kind in &draw.kinds {
        if !pieces[pieces.len() - taken..].contains(&kind) {
            pieces.push(kind);
            complete(pieces, taken + 1, draws, queues, stop);
            pieces.pop();
        }
    }
}

/// Reads characters, each with its number.
struct Reader<I: Iterator> {
    characters: Peekable<I>,
}

impl<I: Iterator<Item = (usize, char)>> Reader<I> {
    /// Reads up to the end, or past the next `;` or line break.
    fn alternative(&mut self) -> Result<Vec<Draw>, PatternError> {
        let mut draws = Vec::new();
        while let Some((at, character)) = self.characters.next() {
            match character {
                ';' | '\n' => break,
                ',' => {}
                '*' => draws.push(self.draw_from(Kind::ALL.to_vec())?),
                '[' => {
                    let kinds = self.brackets(at)?;
                    draws.push(self.draw_from(kinds)?);
                }
                _ if character.is_whitespace() => {}
                _ => {
                    let kind =
                        piece(at, character, "one of IOTJLSZ, `*` or `[`; a count follows `*` or `]`, as in `*p4`")?;
                    draws.push(Draw { kinds: vec![kind], count: 1 });
                }
            }
        }
        Ok(draws)
    }

    /// Reads what follows the `[` that is character `start`.
    fn brackets(&mut self, start: usize) -> Result<Vec<Kind>, PatternError> {
        let is_negated = self.characters.next_if(|&(_, character)| character == '^').is_some();
        let mut named = Vec::new();
        loop {
            let (at, character) = self.characters.next().ok_or(PatternError::Unclosed(start))?;
            if character == ']' {
                break;
            }
            if character == ' ' {
                continue;
            }
            let kind = piece(at, character, "one of IOTJLSZ, or `]`")?;
            if named.contains(&kind) {
                return Err(PatternError::Repeated { at, kind });
            }
            named.push(kind);
        }

        let kinds: Vec<Kind> = Kind::ALL.into_iter().filter(|kind| named.contains(kind) != is_negated).collect();
        if kinds.is_empty() { Err(PatternError::NoChoice(start)) } else { Ok(kinds) }
    }

    /// Reads the `p4` or `!` that may follow a choice of pieces.
    fn draw_from(&mut self, kinds: Vec<Kind>) -> Result<Draw, PatternError> {
        let count = match self.characters.next_if(|(_, character)| matches!(character, '!' | 'p' | 'P')) {
            None => 1,
            Some((_, '!')) => kinds.len(),
            Some((at, _)) => {
                let mut digits = String::new();
                while let Some((_, digit)) = self.characters.next_if(|(_, character)| character.is_ascii_digit()) {
                    digits.push(digit);
                }
                let count = digits.parse().ok().filter(|count| (1..=kinds.len()).contains(count));
                count.ok_or(PatternError::BadCount { at, most: kinds.len() })?
            }
        };
        Ok(Draw { kinds, count })
    }
}

fn piece(at: usize, character: char, expected: &'static str) -> Result<Kind, PatternError> {
    Kind::from_letter(character).ok_or_else(|| PatternError::Unexpected {
        at,
        found: quoted(&character.to_string()),
        expected,
    })
}
