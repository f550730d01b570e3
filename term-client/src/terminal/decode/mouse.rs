//! Reads the mouse's reports, in the form of SGR or in the older one of single bytes.

/// These bits of a report's first number say that Shift, Alt or Ctrl is down.
const MODIFIERS: u32 = 4 | 8 | 16;
const MOVED: u32 = 32;
/// The older form adds this to each number, to make it a printable byte.
const BYTE_OFFSET: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MouseEvent {
    pub gesture: Gesture,
    /// The column and the row, from 0 at the top left.
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    LeftPress,
    RightPress,
    /// The mouse has moved with a button down.
    Drag,
    Release,
    WheelUp,
    WheelDown,
}

/// Reads `<code;column;row`. The sequence ends in `m` for a release, and otherwise in `M`.
pub fn event_of_sgr(parameters: &str, final_byte: u8) -> Option<MouseEvent> {
    let mut numbers = parameters.strip_prefix('<')?.split(';').map(|number| number.parse::<u16>().ok());
    let (code, column, row) = (numbers.next()??, numbers.next()??, numbers.next()??);
    let gesture = if final_byte == b'm' { Gesture::Release } else { gesture_of(code.into())? };
    Some(MouseEvent { gesture, x: i32::from(column) - 1, y: i32::from(row) - 1 })
}

pub fn event_of_bytes(bytes: [u8; 3]) -> Option<MouseEvent> {
    let [code, column, row] = bytes.map(|byte| byte.wrapping_sub(BYTE_OFFSET));
    Some(MouseEvent { gesture: gesture_of(code.into())?, x: i32::from(column) - 1, y: i32::from(row) - 1 })
}

fn gesture_of(code: u32) -> Option<Gesture> {
    match code & !MODIFIERS {
        0 => Some(Gesture::LeftPress),
        2 => Some(Gesture::RightPress),
        3 => Some(Gesture::Release),
        64 => Some(Gesture::WheelUp),
        65 => Some(Gesture::WheelDown),
        button if button == MOVED || button == MOVED | 2 => Some(Gesture::Drag),
        _ => None,
    }
}
