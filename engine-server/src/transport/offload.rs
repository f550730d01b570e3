//! A thread for the transport's own long work: very long lines, in either direction.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use minoline_protocol::codec::{Received, Requests, write_line};
use minoline_protocol::messages::Envelope;
use minoline_protocol::types::PeerId;

use crate::jobs::Pool;

pub enum Work {
    Parse(PeerId, Requests),
    Encode(PeerId, Envelope),
    Discard(Box<dyn Send>),
}

pub enum Done {
    Parsed(PeerId, Requests, Option<Box<Received>>),
    Encoded(PeerId, Vec<u8>),
    /// The work met a fault in the engine, and the peer's connection cannot go on without it.
    Failed(PeerId),
}

pub struct Offload {
    /// It has one queue, so all work is done in order.
    pool: Pool<()>,
    wake_loop: Arc<dyn Fn() + Send + Sync>,
    results: Sender<Done>,
    done: Receiver<Done>,
}

impl Offload {
    pub fn new(wake_loop: impl Fn() + Send + Sync + 'static) -> Self {
        let (results, done) = channel();
        Self { pool: Pool::yielding(1), wake_loop: Arc::new(wake_loop), results, done }
    }

    pub fn start(&self, work: Work) {
        let results = self.results.clone();
        let wake_loop = self.wake_loop.clone();
        self.pool.add((), move || {
            if let Some(done) = run(work) {
                // Sending fails only if the loop has ended, and then nobody waits for the result.
                let _ = results.send(done);
                wake_loop();
            }
        });
    }

    pub fn take_done(&self) -> Option<Done> {
        self.done.try_recv().ok()
    }
}

fn run(work: Work) -> Option<Done> {
    match work {
        Work::Parse(peer, requests) => Some(contained(peer, || parse(peer, requests))),
        Work::Encode(peer, envelope) => Some(contained(peer, || encode(peer, &envelope))),
        Work::Discard(large) => {
            drop(large);
            None
        }
    }
}

fn contained(peer: PeerId, work: impl FnOnce() -> Done) -> Done {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Done::Failed(peer))
}

fn parse(peer: PeerId, mut requests: Requests) -> Done {
    let received = requests.next_request().map(Box::new);
    // Adding nothing lets the long line's memory go.
    requests.push(&[]);
    Done::Parsed(peer, requests, received)
}

fn encode(peer: PeerId, envelope: &Envelope) -> Done {
    let mut line = Vec::new();
    write_line(&mut line, envelope);
    Done::Encoded(peer, line)
}
