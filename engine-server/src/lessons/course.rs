//! The lessons in their order, and what each file says.

use minoline_protocol::commands::{Goal, NewGame};
use minoline_protocol::messages::Lesson;
use minoline_protocol::text::quoted;

use crate::formats::game_file::GameFile;
use crate::formats::position;
use crate::session::Refusal;

struct Chapter {
    title: &'static str,
    /// Each lesson's name, and the text of its file.
    files: &'static [(&'static str, &'static str)],
}

macro_rules! chapter {
    ($title:literal in $folder:literal: $($name:literal),*) => {
        Chapter {
            title: $title,
            files: &[$(($name, include_str!(concat!("../../lessons/", $folder, "/", $name, ".toml")))),*],
        }
    };
}

/// Progress is kept by these names, so a name must stay with its lesson.
const COURSE: &[Chapter] = &[
    chapter!("Tucks" in "tucks":
        "first-tuck", "under-the-ledge", "foot-in-the-door", "hold-it", "both-sides", "four-wide"),
    chapter!("Spins" in "spins":
        "s-spin", "z-spin", "j-spin", "l-spin", "i-spin", "s-spin-triple", "l-spin-triple", "j-spin-triple"),
    chapter!("Perfect clears" in "perfect-clears":
        "two-of-a-kind", "six-wide", "three-rows", "the-square", "after-the-opener", "with-a-spin", "i-in-hand"),
    chapter!("T-spins" in "t-spins":
        "t-spin-double", "t-spin-single", "t-spin-mini", "z-roof", "j-roof", "two-to-build", "donation",
        "deep-double", "fin", "first-triple", "fire-the-cannon", "roof-for-a-triple", "t-spin-triple"),
    chapter!("Openers" in "openers":
        "tki", "perfect-clear-opener", "perfect-clear-opener-held", "dt-cannon-first-bag", "dt-cannon-second-bag",
        "dt-cannon"),
];

/// Returns every lesson, as if none had been solved.
pub fn all_lessons() -> Result<Vec<Lesson>, Refusal> {
    let mut lessons = Vec::new();
    for chapter in COURSE {
        for (name, text) in chapter.files {
            let mut lesson = read(text)?;
            lesson.name = name.to_string();
            lesson.chapter = chapter.title.into();
            lessons.push(lesson);
        }
    }
    Ok(lessons)
}

/// Returns the game of the lesson called `name`, to be played by whoever `asked` for it.
pub fn with_lesson(name: &str, asked: &NewGame) -> Result<NewGame, Refusal> {
    let mut files = COURSE.iter().flat_map(|chapter| chapter.files);
    let (_, text) = files.find(|(known, _)| *known == name).ok_or_else(|| Refusal::NoLesson(quoted(name)))?;

    let mut only_the_lesson = NewGame::default();
    only_the_lesson.lesson = Some(name.into());
    if played_as(asked, only_the_lesson) != *asked {
        return Err(Refusal::NotAllowed(
            "a `lesson` describes the whole game; give only seed, clock, player, handling, countdown_ms and record",
        ));
    }
    Ok(played_as(asked, read(text)?.options))
}

fn played_as(asked: &NewGame, mut options: NewGame) -> NewGame {
    options.seed = asked.seed;
    options.clock = asked.clock;
    options.player = asked.player.clone();
    options.handling = asked.handling.clone();
    options.countdown_ms = asked.countdown_ms;
    options.record = asked.record;
    options
}

/// A puzzle's file has one key more than a game's: its `answer` is a picture of where the pieces go.
fn read(text: &str) -> Result<Lesson, Refusal> {
    let file = GameFile::parse(text, &["answer"])?;
    let mut lesson = Lesson::default();
    lesson.options = file.options()?;

    if let Some(picture) = file.extra::<String>("answer")? {
        let mut goal = Goal::default();
        goal.outline = Some(position::read(&picture, None)?.setup.board);
        let mut answer = lesson.options.clone();
        answer.goal = Some(goal);
        lesson.answer = Some(answer);
    }
    Ok(lesson)
}
