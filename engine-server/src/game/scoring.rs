//! What a lock is worth, in points and in attack, and the counts that a game keeps.

use serde::{Deserialize, Serialize};

use super::piece::Spin;
use super::rules::Scoring;
use super::time::Ticks;

/// A lock that filled rows, or a spin that filled none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clear {
    pub lines: usize,
    pub spin: Spin,
    /// 0 for the first clear of a run.
    pub combo: u64,
    pub back_to_back: bool,
    pub perfect: bool,
}

/// The runs that the next clear can extend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Streak {
    pub combo: Option<u64>,
    pub back_to_back: bool,
}

impl Streak {
    /// Judges a lock, and extends or ends the runs.
    pub fn lock(&mut self, lines: usize, spin: Spin, leaves_empty: bool) -> Clear {
        let difficult = lines == 4 || spin != Spin::None;
        let back_to_back = lines > 0 && difficult && self.back_to_back;
        self.combo = (lines > 0).then(|| self.combo.map_or(0, |combo| combo + 1));
        if lines > 0 {
            self.back_to_back = difficult;
        }
        Clear { lines, spin, combo: self.combo.unwrap_or(0), back_to_back, perfect: lines > 0 && leaves_empty }
    }
}

/// Jstris's extra attack by combo.
const COMBO_ATTACK: [u64; 13] = [0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5];
const NES_MAX_SCORE: u64 = 999_999;

impl Clear {
    pub fn attack(&self) -> u64 {
        if self.perfect {
            return 10;
        }
        let base = match self.spin {
            Spin::None => [0, 0, 1, 2, 4][self.lines],
            Spin::Mini if self.lines < 3 => [0, 0, 1][self.lines],
            Spin::Mini | Spin::Full => 2 * self.lines as u64,
        };
        base + u64::from(self.back_to_back) + COMBO_ATTACK[self.combo.min(12) as usize]
    }

    /// Given the levels before and after the clear.
    pub fn points(&self, scoring: Scoring, before: u64, after: u64) -> u64 {
        match scoring {
            Scoring::Flat(points) => self.lines.checked_sub(1).map_or(0, |i| points[i]),
            Scoring::Nes => [0, 40, 100, 300, 1200][self.lines] * (after + 1),
            Scoring::Guideline => {
                let base = match self.spin {
                    Spin::None => [0, 100, 300, 500, 800][self.lines],
                    Spin::Mini if self.lines < 3 => [100, 200, 400][self.lines],
                    Spin::Mini | Spin::Full => 400 * (self.lines as u64 + 1),
                };
                let perfect = match self.lines {
                    _ if !self.perfect => 0,
                    4 if self.back_to_back => 3200,
                    lines => [0, 800, 1200, 1800, 2000][lines],
                };
                let value = if self.back_to_back { base * 3 / 2 } else { base };
                (value + perfect + 50 * self.combo).saturating_mul(before)
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub score: u64,
    pub lines: u64,
    pub pieces: u64,
    pub streak: Streak,
    pub keys: u64,
    pub finesse_faults: u64,
    /// Clears of one to four lines.
    pub clears: [u64; 4],
    pub t_spins: u64,
    pub back_to_backs: u64,
    pub perfect_clears: u64,
    pub max_combo: u64,
    pub attack: u64,
    /// In a race, the time at every tenth line.
    pub splits: Vec<Ticks>,
    pub last_lock: Ticks,
}

impl Tally {
    pub fn add_points(&mut self, points: u64, scoring: Scoring) {
        let most = if scoring == Scoring::Nes { NES_MAX_SCORE } else { (1 << 53) - 1 };
        self.score = self.score.saturating_add(points).min(most);
    }

    pub fn count(&mut self, clear: &Clear) {
        self.lines += clear.lines as u64;
        if clear.lines > 0 {
            self.clears[clear.lines - 1] += 1;
        }
        self.t_spins += u64::from(clear.spin != Spin::None);
        self.back_to_backs += u64::from(clear.back_to_back);
        self.perfect_clears += u64::from(clear.perfect);
        self.max_combo = self.max_combo.max(clear.combo);
        self.attack += clear.attack();
    }
}
