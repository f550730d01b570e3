//! What the session gives its driver to deliver.

use minoline_protocol::messages::Envelope;
use minoline_protocol::types::PeerId;

/// A peer that has this many bytes left to read is congested: it is not read from, and it misses deltas.
pub const OUTPUT_LIMIT: usize = 256 << 10;

pub enum Output {
    /// A message for one peer.
    Direct(PeerId, Envelope),
    Broadcast(Broadcast),
    /// A line for whoever runs the engine.
    Log(String),
    /// Something so large that even freeing it takes time. The driver drops it where that does no harm.
    Discard(Box<dyn Send>),
}

/// One push for many peers, such as the watchers of a room. It is encoded once, and written after what players wait for.
pub struct Broadcast {
    pub watchers: Vec<PeerId>,
    pub envelope: Envelope,
}
