//! Rates, and how far a win rate can be trusted.

/// A normal distribution has 95% of its weight within this many standard deviations of its mean.
const Z_95: f64 = 1.96;

/// The bounds between which a true rate probably lies, each from 0 to 1.
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// Divides `count` by `total`. A total of 0 gives 0, because JSON cannot say "not a number".
pub fn ratio(count: u64, total: u64) -> f64 {
    if total == 0 { 0.0 } else { count as f64 / total as f64 }
}

/// Returns Wilson's 95% score interval, which stays sound for few games and for one-sided results.
pub fn wilson_interval(wins: u64, games: u64) -> Interval {
    let rate = ratio(wins, games);
    let wins = wins as f64;
    let games = games as f64;
    let z_squared = Z_95 * Z_95;

    let centre = (wins + z_squared / 2.0) / (games + z_squared);
    let half_width = Z_95 * (games * rate * (1.0 - rate) + z_squared / 4.0).sqrt() / (games + z_squared);
    Interval { low: (centre - half_width).max(0.0), high: (centre + half_width).min(1.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_percent(wins: u64, games: u64) -> [f64; 2] {
        let Interval { low, high } = wilson_interval(wins, games);
        [low, high].map(|bound| (bound * 100.0).round())
    }

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(in_percent(8, 10), [49.0, 94.0]);
        assert_eq!(in_percent(0, 20), [0.0, 16.0]);
        assert_eq!(in_percent(0, 0), [0.0, 100.0]);
    }
}
