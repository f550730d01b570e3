//! The nearest match of a colour among xterm's 256.

use minoline_protocol::types::Rgb;

// After the sixteen, xterm's colours have a cube with six levels of each channel, and then a ramp of greys.
const FIRST_IN_CUBE: u8 = 16;
const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
const FIRST_GREY: u8 = 232;
const LAST_GREY_STEP: u8 = 23;
/// A colour counts as grey if its channels are closer together than this.
const GREY_TOLERANCE: u8 = 40;

pub fn nearest_indexed(color: Rgb) -> u8 {
    let Rgb { red, green, blue } = color;
    let strongest = red.max(green).max(blue);
    let weakest = red.min(green).min(blue);
    if strongest - weakest < GREY_TOLERANCE {
        // The greys are 8, 18, 28 and so on.
        let step = strongest.midpoint(weakest).saturating_sub(3) / 10;
        return FIRST_GREY + step.min(LAST_GREY_STEP);
    }
    let levels = CUBE_LEVELS.len() as u8;
    FIRST_IN_CUBE + (cube_level(red) * levels + cube_level(green)) * levels + cube_level(blue)
}

fn cube_level(channel: u8) -> u8 {
    let is_nearer_to_upper = |pair: &&[u8]| channel >= pair[0].midpoint(pair[1]);
    CUBE_LEVELS.windows(2).filter(is_nearer_to_upper).count() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_gets_its_nearest_match() {
        let colors = [0xff0000, 0x0087ff, 0x808080, 0x000040, 0x14161e].map(Rgb::from_hex);
        assert_eq!(colors.map(nearest_indexed), [196, 33, 244, 17, 234]);
    }
}
