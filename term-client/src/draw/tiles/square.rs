//! What one cell shows, and the colour that this gives it.

use minoline_protocol::types::Rgb;

use crate::config::Block;
use crate::draw::colors::{Theme, mix};

/// The stack is faded this far into the well, so that the piece in play stands out.
const STACK_FADING: f32 = 0.2;
/// No light on a block is stronger than this, so that its colour and its edges always show.
const MOST_LIGHT_ON_A_BLOCK: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Empty,
    /// An empty cell above the walls, which has no grid.
    Open,
    Ghost(Block),
    /// A cell that the player is to fill. Garbage stands for any piece.
    Outline(Block),
    /// The ghost of a `piece` on a cell of an outline, which still shows what is `wanted` there.
    GhostOnOutline {
        piece: Block,
        wanted: Block,
    },
    Locked(Block),
    /// The piece in play.
    Falling(Block),
    /// A block outside the field, as in a preview.
    Sample(Block),
}

/// A colour that an effect mixes into a cell.
#[derive(Clone, Copy, PartialEq)]
pub struct Light {
    pub color: Rgb,
    /// From 0 for none to 1 for all.
    pub strength: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Square {
    pub fill: Fill,
    pub light: Option<Light>,
}

impl Square {
    pub const fn new(fill: Fill) -> Self {
        Self { fill, light: None }
    }

    /// Of several lights, the strongest counts.
    pub fn add_light(&mut self, light: Light) {
        if light.strength > self.strength_of_light() {
            self.light = Some(light);
        }
    }

    pub fn strength_of_light(self) -> f32 {
        self.light.map_or(0.0, |light| light.strength)
    }

    /// Returns the colour of the cell's face. A ghost lets the well shine through.
    pub(super) fn face(self, theme: &Theme) -> Rgb {
        let well = theme.backdrop.well;
        let unlit = match self.fill {
            Fill::Empty | Fill::Open => well,
            Fill::Ghost(block) | Fill::GhostOnOutline { piece: block, .. } => mix(well, theme.rgb(block), 0.22),
            Fill::Outline(block) => mix(well, theme.rgb(block), 0.14),
            Fill::Locked(block) => mix(theme.rgb(block), well, STACK_FADING),
            Fill::Falling(block) | Fill::Sample(block) => theme.rgb(block),
        };

        let Some(light) = self.light else { return unlit };
        let is_empty = matches!(self.fill, Fill::Empty | Fill::Open);
        let strength = if is_empty { light.strength } else { light.strength.min(MOST_LIGHT_ON_A_BLOCK) };
        mix(unlit, light.color, strength)
    }
}

/// Returns the colour of a ghost's outline. Dark colours, such as J's, need the added highlight to be seen.
pub(super) fn ghost_outline(block: Block, theme: &Theme) -> Rgb {
    mix(theme.rgb(block), theme.backdrop.highlight, 0.2)
}
