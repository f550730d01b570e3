//! Moving about in a menu.

use crate::app::App;
use crate::error::{Error, Result};
use crate::terminal::key::{Key, KeyEvent, Motion};

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Enter,
    Back,
    /// Left or right, as -1 or 1.
    Change(i64),
    /// A key that menus have no use for.
    Other(Key),
}

/// Moves `selected` among `count` rows, or says what else the key asks for.
pub fn choose(event: &KeyEvent, selected: &mut usize, count: usize) -> Result<Option<Choice>> {
    let count = count.max(1);
    Ok(match event.latin() {
        _ if event.motion == Motion::Release => None,
        Key::Up | Key::Char('k' | 'w') => {
            *selected = (*selected + count - 1) % count;
            None
        }
        Key::Down | Key::Char('j' | 's') => {
            *selected = (*selected + 1) % count;
            None
        }
        Key::Left | Key::Char('h' | 'a') => Some(Choice::Change(-1)),
        Key::Right | Key::Char('l' | 'd') => Some(Choice::Change(1)),
        // A key that is still held from the last screen must not act on this one.
        _ if event.motion == Motion::Repeat => None,
        Key::Enter => Some(Choice::Enter),
        Key::Esc => Some(Choice::Back),
        Key::Char('q') => return Err(Error::Quit),
        key => Some(Choice::Other(key)),
    })
}

impl App {
    /// None means that the menu should be drawn again.
    pub(super) fn next_choice(&mut self, selected: &mut usize, count: usize) -> Result<Option<Choice>> {
        self.next_key()?.map_or(Ok(None), |key| choose(&key, selected, count))
    }
}

/// The option `step` places from `current`, going round.
pub fn cycled<T>(options: &[T], step: i64, is_current: impl Fn(&T) -> bool) -> Option<&T> {
    let at = options.iter().position(is_current).unwrap_or(0) as i64;
    options.get((at + step).rem_euclid(options.len().max(1) as i64) as usize)
}

/// A value that left and right change.
pub fn adjustable(value: impl std::fmt::Display) -> String {
    format!("‹ {value} ›")
}
