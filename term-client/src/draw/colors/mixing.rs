//! Mixing colours, and telling how bright they are.

use minoline_protocol::types::Rgb;

pub const BLACK: Rgb = Rgb::from_hex(0x000000);
pub const WHITE: Rgb = Rgb::from_hex(0xffffff);

/// Returns `base` with a share of `other`, from 0 for none to 1 for all.
pub fn mix(base: Rgb, other: Rgb, share: f32) -> Rgb {
    let channel = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share + 0.5) as u8;
    Rgb {
        red: channel(base.red, other.red),
        green: channel(base.green, other.green),
        blue: channel(base.blue, other.blue),
    }
}

pub fn is_nearly_white(color: Rgb) -> bool {
    color.red.min(color.green).min(color.blue) >= 0xc0
}

/// Returns the contrast ratio as WCAG defines it, with a plain gamma of 2.2.
#[cfg(test)]
pub fn contrast(one: Rgb, other: Rgb) -> f64 {
    let linear = |channel: u8| (f64::from(channel) / 255.0).powf(2.2);
    let luminance =
        |color: Rgb| 0.2126 * linear(color.red) + 0.7152 * linear(color.green) + 0.0722 * linear(color.blue);
    let ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    ratio.max(1.0 / ratio)
}
