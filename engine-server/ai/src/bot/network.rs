//! Turns the features of a position into its value.
//!
//! Each feature has a row of weights, and the rows of a position's features are added up. Half of the sums
//! speak for the position and half against it, each hardly at all unless it is positive. That lets a feature
//! count for more in the presence of another, as a slot does when a T is near.

use std::array;
use std::sync::{Arc, OnceLock};

use super::features::{FEATURE_COUNT, Inputs};
use super::terms::{BotTerms, Objective};

/// What is earned one piece later counts by this share.
pub const DISCOUNT: f32 = 0.97;

/// The value of a lost game.
pub const LOSS: f32 = -30.0;

/// How many sums a position has.
pub const UNITS: usize = 32;

/// The weight that stands for a value of 1. Weights are whole numbers, which add up faster and the same on every
/// machine.
pub const ONE: f32 = 1024.0;

/// A negative sum counts this many times less than a positive one. It must count a little, or else tuning
/// could never make it positive again.
pub const DAMPING: i32 = 16;

const FORMAT: &str = "minoline-weights";
const VERSION: &str = "2";

const ROW_BYTES: usize = 2 * UNITS;

/// No file of weights is longer than this.
pub const MAX_FILE_BYTES: usize = ROW_BYTES * FEATURE_COUNT + 64;

/// The weights of one feature, or the sums of several. A row fills just one line of the processor's cache.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct WeightRow(pub [i16; UNITS]);

/// A row of weights for each feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub rows: Vec<WeightRow>,
}

impl WeightRow {
    #[inline(always)]
    pub fn plus(mut self, other: &Self) -> Self {
        for unit in 0..UNITS {
            self.0[unit] = self.0[unit].saturating_add(other.0[unit]);
        }
        self
    }
}

/// Adds up the rows of the features that it is given.
pub struct Sums<'a> {
    rows: &'a [WeightRow],
    pub total: WeightRow,
}

impl<'a> Sums<'a> {
    #[inline(always)]
    pub fn of(network: &'a Network, total: WeightRow) -> Self {
        // With a length that is known here, no feature's number needs a check.
        Self { rows: &network.rows[..FEATURE_COUNT], total }
    }
}

impl Inputs for Sums<'_> {
    #[inline(always)]
    fn add_feature(&mut self, feature: usize) {
        self.total = self.total.plus(&self.rows[feature]);
    }
}

#[inline(always)]
pub fn value_of(sums: &WeightRow) -> f32 {
    let counted = |sum: i16| i32::from(sum.max(0)) * DAMPING + i32::from(sum.min(0));
    let (pros, cons) = sums.0.split_at(UNITS / 2);

    let mut total = 0;
    for (&pro, &con) in pros.iter().zip(cons) {
        total += counted(pro) - counted(con);
    }
    total as f32 / (ONE * DAMPING as f32)
}

/// What a network has been tuned for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skill {
    /// Matches with spins and combos, on the usual field.
    Versus,
    /// The same where any piece can spin and attacks grow with long streaks, as in TETR.IO.
    Tetrio,
    /// The same two for the top level. It builds what only a long search can finish, so these would let down a player
    /// who looks at few pieces.
    Top,
    TopTetrio,
    /// The top level's matches in which keys and clears take much of the time, as in the commercial games.
    TopTimed,
    /// Attack and points under other rule sets, and on smaller fields.
    Plain,
    /// Digging through garbage.
    Dig,
    TopDig,
    /// Scoring with spins and combos, on the usual field.
    Points,
    Lines,
    Combo,
}

impl Skill {
    pub const ALL: [Self; 11] = [
        Self::Versus,
        Self::Tetrio,
        Self::Top,
        Self::TopTetrio,
        Self::TopTimed,
        Self::Plain,
        Self::Dig,
        Self::TopDig,
        Self::Points,
        Self::Lines,
        Self::Combo,
    ];

    pub fn needed_for(terms: &BotTerms) -> Self {
        match terms.objective {
            Objective::Versus if terms.is_modern() => Self::for_modern_match(terms),
            Objective::Points if terms.is_modern() => Self::Points,
            Objective::Versus | Objective::Points => Self::Plain,
            Objective::Dig if terms.is_top_level => Self::TopDig,
            Objective::Dig => Self::Dig,
            Objective::Lines => Self::Lines,
            Objective::Combo => Self::Combo,
        }
    }

    fn for_modern_match(terms: &BotTerms) -> Self {
        match (terms.is_top_level, terms.has_growing_attacks()) {
            (false, false) => Self::Versus,
            (false, true) => Self::Tetrio,
            (true, false) if terms.is_costly() => Self::TopTimed,
            (true, false) => Self::Top,
            (true, true) => Self::TopTetrio,
        }
    }

    pub fn is_of_top_level(self) -> bool {
        matches!(self, Self::Top | Self::TopTetrio | Self::TopTimed | Self::TopDig)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Versus => "versus",
            Self::Tetrio => "tetrio",
            Self::Top => "top",
            Self::TopTetrio => "top-tetrio",
            Self::TopTimed => "top-timed",
            Self::Plain => "plain",
            Self::Dig => "dig",
            Self::TopDig => "top-dig",
            Self::Points => "points",
            Self::Lines => "lines",
            Self::Combo => "combo",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|skill| skill.name() == name)
    }

    fn built_in(self) -> Arc<Network> {
        static NETWORKS: [OnceLock<Arc<Network>>; Skill::ALL.len()] = [const { OnceLock::new() }; Skill::ALL.len()];
        let file: &[u8] = match self {
            Self::Versus => include_bytes!("../../weights/versus.bin"),
            Self::Tetrio => include_bytes!("../../weights/tetrio.bin"),
            Self::Top => include_bytes!("../../weights/top.bin"),
            Self::TopTetrio => include_bytes!("../../weights/top-tetrio.bin"),
            Self::TopTimed => include_bytes!("../../weights/top-timed.bin"),
            Self::Plain => include_bytes!("../../weights/plain.bin"),
            Self::Dig => include_bytes!("../../weights/dig.bin"),
            Self::TopDig => include_bytes!("../../weights/top-dig.bin"),
            Self::Points => include_bytes!("../../weights/points.bin"),
            Self::Lines => include_bytes!("../../weights/lines.bin"),
            Self::Combo => include_bytes!("../../weights/combo.bin"),
        };
        let read = || Arc::new(read_weights(file).expect("a test reads the built-in weights").1);
        NETWORKS[self as usize].get_or_init(read).clone()
    }
}

/// A network for each skill. It is the built-in one unless it has been replaced.
#[derive(Clone, Default)]
pub struct Weights {
    replaced: [Option<Arc<Network>>; Skill::ALL.len()],
}

impl Weights {
    pub fn replace(&mut self, skill: Skill, network: Network) {
        self.replaced[skill as usize] = Some(Arc::new(network));
    }

    pub fn network(&self, skill: Skill) -> Arc<Network> {
        self.replaced[skill as usize].clone().unwrap_or_else(|| skill.built_in())
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadWeights {
    #[error("it does not start with `{FORMAT}`, as the tuner's files do")]
    NotWeights,
    #[error("it is from another version of Minoline; tune the weights again with this one")]
    OtherVersion,
    #[error("it has been cut short or added to; copy it again, as a binary file")]
    WrongLength,
}

/// Reads a file of weights. It has one line of text, such as `minoline-weights 2 versus 3000`, with the version, the
/// name of the network and its number of rows. Their weights follow as 16-bit integers with the low byte first. Any
/// further rows are of features that the network never meets, and are zero.
pub fn read_weights(file: &[u8]) -> Result<(Skill, Network), BadWeights> {
    let line_end = file.iter().position(|&byte| byte == b'\n').ok_or(BadWeights::NotWeights)?;
    let first_line = String::from_utf8_lossy(&file[..line_end]);
    let (skill, row_count): (_, usize) = match first_line.split_whitespace().collect::<Vec<_>>()[..] {
        [FORMAT, VERSION, name, rows] => Skill::named(name).zip(rows.parse().ok()).ok_or(BadWeights::OtherVersion)?,
        [FORMAT, ..] => return Err(BadWeights::OtherVersion),
        _ => return Err(BadWeights::NotWeights),
    };

    let bytes = &file[line_end + 1..];
    if row_count > FEATURE_COUNT || bytes.len() != ROW_BYTES * row_count {
        return Err(BadWeights::WrongLength);
    }
    let read_row =
        |row: &[u8]| WeightRow(array::from_fn(|unit| i16::from_le_bytes([row[2 * unit], row[2 * unit + 1]])));
    let mut rows: Vec<_> = bytes.chunks_exact(ROW_BYTES).map(read_row).collect();
    rows.resize(FEATURE_COUNT, WeightRow::default());
    Ok((skill, Network { rows }))
}

pub fn write_weights(skill: Skill, network: &Network) -> Vec<u8> {
    let row_count = network.rows.iter().rposition(|row| *row != WeightRow::default()).map_or(0, |last| last + 1);
    let mut file = format!("{FORMAT} {VERSION} {} {row_count}\n", skill.name()).into_bytes();
    for weight in network.rows[..row_count].iter().flat_map(|row| row.0) {
        file.extend(weight.to_le_bytes());
    }
    file
}
