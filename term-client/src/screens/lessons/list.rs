//! The list of lessons, a chapter at a time, with a picture of the selected one.

use minoline_protocol::commands::{Lessons, ReadOutline};
use minoline_protocol::messages::Lesson;

use super::attempts::{drill_outline, take_lesson};
use super::preview::{PREVIEW_WIDTH, draw_preview};
use crate::app::{App, Event};
use crate::draw::colors::Theme;
use crate::draw::page::{MENU_WIDTH, Page, hints, put_hints};
use crate::error::Result;
use crate::screens::choice::{CHANGE_KEYS, Choice, Direction, KeyUse, MOVE_KEYS, adjustable, choice_or_key_list};
use crate::screens::notice::recover;
use crate::terminal::USUAL_HEIGHT;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::key::Key;
use crate::terminal::style::Style;

const KEYS: &[KeyUse] = &[
    (MOVE_KEYS, "Move"),
    (CHANGE_KEYS, "Go to another chapter"),
    ("Enter", "Take the lesson"),
    ("Tab", "Build a puzzle's answer"),
    ("Paste", "Drill a fumen of your own"),
    ("Esc", "Back to the menu"),
];

/// A longer chapter scrolls.
const LISTED_ROWS: usize = 13;
const GAP: i32 = 3;

/// Shows the lessons until the player goes back. It opens on the first that is not solved.
pub fn lessons_menu(app: &mut App) -> Result<()> {
    let mut list = LessonList::default();
    list.fetch(app)?;
    list.selected = list.lessons.iter().position(|lesson| lesson.solved == 0).unwrap_or(0);
    browse(app, list)
}

/// Takes the lesson at `index` in the engine's list, and then shows the list.
pub fn lessons_from(app: &mut App, index: usize) -> Result<()> {
    let mut list = LessonList { selected: index, ..LessonList::default() };
    list.fetch(app)?;
    if !list.lessons.is_empty() {
        list.take_lessons(app, false)?;
    }
    browse(app, list)
}

fn browse(app: &mut App, mut list: LessonList) -> Result<()> {
    while !list.lessons.is_empty() {
        app.show(|canvas, theme, config, _| {
            let lesson = &list.lessons[list.selected];
            if let Some(area) = list.draw(canvas, theme) {
                draw_preview(canvas, area, lesson, theme, &config.settings().display);
            }
        })?;

        let choice = match app.next_event(None)? {
            Event::Key(key) => choice_or_key_list(&mut app.ui, &key, KEYS)?,
            Event::Paste(text) => {
                let outcome = drill_pasted(app, text);
                recover(app, outcome)?;
                None
            }
            _ => None,
        };
        match choice {
            Some(Choice::Move(direction)) => list.selected = direction.wrap(list.selected, list.lessons.len()),
            Some(Choice::Change(direction)) => list.change_chapter(direction),
            Some(Choice::Enter) => list.take_lessons(app, false)?,
            Some(Choice::Other(Key::Tab)) => list.take_lessons(app, true)?,
            Some(Choice::Back) => break,
            _ => {}
        }
    }
    Ok(())
}

fn drill_pasted(app: &mut App, text: String) -> Result<()> {
    let description = app.call(ReadOutline::new(text))?;
    drill_outline(app, &description.options)
}

#[derive(Default)]
struct LessonList {
    lessons: Vec<Lesson>,
    warning: Option<String>,
    selected: usize,
}

impl LessonList {
    /// On a shared engine, what others have solved is not the player's.
    fn fetch(&mut self, app: &mut App) -> Result<()> {
        let mut command = Lessons::default();
        if app.remote.is_given() {
            command.player = Some(app.ui.settings().name.clone());
        }
        let listed = app.call(command)?;
        self.lessons = listed.lessons;
        self.warning = listed.warning;
        self.selected = self.selected.min(self.lessons.len().saturating_sub(1));
        Ok(())
    }

    /// Takes the selected lesson, and then those that follow for as long as the player asks for the next.
    fn take_lessons(&mut self, app: &mut App, mut shows_answer: bool) -> Result<()> {
        loop {
            let has_next = self.selected + 1 < self.lessons.len();
            match take_lesson(app, &self.lessons[self.selected], has_next, shows_answer) {
                Ok(true) => self.selected += 1,
                Ok(false) => break,
                Err(error) => {
                    recover(app, Err(error))?;
                    break;
                }
            }
            shows_answer = false;
        }
        self.fetch(app)
    }

    /// Returns the indices of the lessons in the same chapter as the one at `index`.
    fn chapter_of(&self, index: usize) -> Vec<usize> {
        let chapter = &self.lessons[index].chapter;
        (0..self.lessons.len()).filter(|&other| self.lessons[other].chapter == *chapter).collect()
    }

    fn change_chapter(&mut self, direction: Direction) {
        let chapter = self.chapter_of(self.selected);
        let edge = if direction == Direction::Next { chapter[chapter.len() - 1] } else { chapter[0] };
        let in_other_chapter = direction.wrap(edge, self.lessons.len());
        self.selected = self.chapter_of(in_other_chapter)[0];
    }

    /// Returns the area for the picture, if there is room for one.
    fn draw(&self, canvas: &mut Canvas, theme: &Theme) -> Option<Rect> {
        let has_preview = canvas.width >= MENU_WIDTH + GAP + PREVIEW_WIDTH;
        let columns = if has_preview { MENU_WIDTH + GAP + PREVIEW_WIDTH } else { MENU_WIDTH };
        let area = canvas.area().centred(columns, USUAL_HEIGHT.min(canvas.height));
        let above_hints = Rect { height: area.height - 1, ..area };

        self.page(theme).draw_in(canvas, Rect { width: MENU_WIDTH, ..above_hints });
        let mut keys = hints(&[("↑↓", "move"), ("←→", "chapter"), ("Enter", "start")]);
        if self.lessons[self.selected].answer.is_some() {
            keys.extend(hints(&[("Tab", "answer")]));
        }
        keys.extend(hints(&[("?", "keys"), ("Esc", "back")]));
        put_hints(canvas, theme, above_hints.bottom(), &keys);

        has_preview.then_some(Rect { x: area.right() - PREVIEW_WIDTH, width: PREVIEW_WIDTH, ..above_hints })
    }

    fn page<'a>(&self, theme: &'a Theme) -> Page<'a> {
        let solved = self.lessons.iter().filter(|lesson| lesson.solved > 0).count();
        let mut page = Page::new(theme);
        page.text("LESSONS", theme.accent);
        page.text(&format!("{solved} of {} solved", self.lessons.len()), theme.muted).blank();
        page.text(&adjustable(&self.lessons[self.selected].chapter), Style::BOLD).blank();

        let height_after_list = page.height() + LISTED_ROWS;
        let chapter = self.chapter_of(self.selected);
        let row = chapter.iter().position(|&index| index == self.selected).unwrap_or(0);
        for &index in chapter.iter().skip(row - row % LISTED_ROWS).take(LISTED_ROWS) {
            let lesson = &self.lessons[index];
            let title = lesson.options.title.as_deref().unwrap_or(&lesson.name);
            page.item(title, &progress(lesson), index == self.selected, MENU_WIDTH);
        }

        page.set_height(height_after_list).blank();
        match &self.warning {
            Some(warning) => page.footnote(warning, MENU_WIDTH, 2, theme.bad),
            None => page.footnote("Paste a fumen to drill it", MENU_WIDTH, 2, theme.muted),
        };
        page
    }
}

/// A puzzle is solved once and for all. A drill is worth doing many times, so it shows how many.
fn progress(lesson: &Lesson) -> String {
    match lesson.solved {
        0 => "○".into(),
        times if lesson.answer.is_none() => format!("{times} ●"),
        _ => "●".into(),
    }
}
