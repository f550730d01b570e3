//! The modes that come with Minoline. Each is a game file in this folder, with a few keys that only a mode has.
//!
//! Replays name their mode and no more, so a change to what a file says of the play takes a new replay version.
//! `ModeSpec::describe` then gives the earlier versions what they had.

use std::sync::LazyLock;

use minoline_game::{Measure, ModeSpec};

use super::game_file::{GameFile, GameFileError};

/// The menu has them in this order, and the first is the default.
const FILES: [(&str, &str); 12] = [
    ("endless", include_str!("endless.toml")),
    ("marathon", include_str!("marathon.toml")),
    ("sprint", include_str!("sprint.toml")),
    ("ultra", include_str!("ultra.toml")),
    ("blitz", include_str!("blitz.toml")),
    ("dig", include_str!("dig.toml")),
    ("cheese", include_str!("cheese.toml")),
    ("survival", include_str!("survival.toml")),
    ("20g", include_str!("20g.toml")),
    ("combo", include_str!("combo.toml")),
    ("finesse", include_str!("finesse.toml")),
    ("practice", include_str!("practice.toml")),
];

const EXTRA_KEYS: [&str; 3] = ["summary", "ranks_by", "lengths"];

/// Each measure has this name in a mode's file and in `hello`.
const MEASURES: [(Measure, &str); 4] = [
    (Measure::Score, "score"),
    (Measure::Time, "time_ms"),
    (Measure::Survival, "survival_ms"),
    (Measure::Combo, "max_combo"),
];

static ALL: LazyLock<Vec<ModeSpec>> = LazyLock::new(|| {
    let read_or_panic = |(name, text)| read(name, text).unwrap_or_else(|error| panic!("{name}.toml: {error}"));
    FILES.map(read_or_panic).into()
});

pub fn all() -> &'static [ModeSpec] {
    &ALL
}

pub fn find(name: &str) -> Option<&'static ModeSpec> {
    ModeSpec::named(name, all()).ok()
}

pub fn name_of(measure: Measure) -> Option<&'static str> {
    MEASURES.into_iter().find(|&(known, _)| known == measure).map(|(_, name)| name)
}

fn measure_called(name: &str) -> Option<Measure> {
    MEASURES.into_iter().find(|&(_, known)| known == name).map(|(measure, _)| measure)
}

fn read(name: &'static str, text: &str) -> Result<ModeSpec, GameFileError> {
    let file = GameFile::parse(text, &EXTRA_KEYS)?;
    let mut ranks_by = None;
    if let Some(measure) = file.extra::<String>("ranks_by")? {
        ranks_by = Some(measure_called(&measure).ok_or_else(|| GameFileError::new(1, "unknown `ranks_by`"))?);
    }
    Ok(ModeSpec {
        name,
        summary: file.extra("summary")?.unwrap_or_default(),
        ranks_by,
        lengths: file.extra("lengths")?.unwrap_or_default(),
        attacks: false,
        options: file.options()?.spec(),
    })
}

#[cfg(test)]
mod tests {
    use minoline_game::Mode;
    use minoline_protocol::commands::{NewGame, Spec};

    use super::*;

    #[test]
    fn a_mode_file_says_only_what_the_engine_takes_from_it() {
        for (mode, (_, text)) in all().iter().zip(FILES) {
            let options = GameFile::parse(text, &EXTRA_KEYS).unwrap().options().unwrap();
            let rest =
                NewGame { goal: None, overrides: None, setup: None, steady_level: None, relaxed: None, ..options };
            assert_eq!(rest, NewGame::default(), "{}", mode.name);
            assert_eq!(mode.default_length().is_none(), mode.lengths.is_empty(), "{}", mode.name);
            assert!(!mode.summary.is_empty(), "{}", mode.name);
            mode.describe(&Spec::default()).unwrap();
        }
    }

    #[test]
    fn the_modes_that_the_game_knows_by_itself_are_as_their_files_say() {
        let from_file = |name| find(name).unwrap().describe(&Spec::default()).unwrap();
        assert_eq!(from_file("practice").mode, Mode::practice());
        assert_eq!(from_file("endless"), ModeSpec::endless().describe(&Spec::default()).unwrap());
    }
}
