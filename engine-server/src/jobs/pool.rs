//! A few threads that do work from many queues. A queue's work is done in order and one piece at a
//! time, so whatever is stuck takes up one thread and holds up one queue.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

type Work = Box<dyn FnOnce() + Send>;

/// A `Q` names a queue. A thread starts when it is first needed, and ends once the pool is dropped
/// and no work is left.
pub struct Pool<Q> {
    shared: Arc<Shared<Q>>,
    max_threads: usize,
    yields: bool,
}

struct Shared<Q> {
    state: Mutex<State<Q>>,
    changed: Condvar,
}

struct State<Q> {
    /// The work that can start, each piece with its queue.
    ready: VecDeque<(Q, Work)>,
    /// Each queue that has a piece ready or under way, with the pieces that wait behind that one.
    busy: HashMap<Q, Waiting>,
    threads: usize,
    is_dropped: bool,
}

/// Urgent work passes the rest.
#[derive(Default)]
struct Waiting {
    urgent: VecDeque<Work>,
    other: VecDeque<Work>,
}

impl Waiting {
    fn next(&mut self) -> Option<Work> {
        self.urgent.pop_front().or_else(|| self.other.pop_front())
    }
}

impl<Q: Clone + Eq + Hash + Send + 'static> Pool<Q> {
    pub fn new(max_threads: usize) -> Self {
        let state = State { ready: VecDeque::new(), busy: HashMap::new(), threads: 0, is_dropped: false };
        Self {
            shared: Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new() }),
            max_threads,
            yields: false,
        }
    }

    /// A pool for long work, which leaves the processor to the event loop whenever that wants it.
    pub fn yielding(max_threads: usize) -> Self {
        let mut pool = Self::new(max_threads);
        pool.yields = true;
        pool
    }

    pub fn add(&self, queue: Q, work: impl FnOnce() + Send + 'static) {
        self.add_with_urgency(queue, false, work);
    }

    pub fn add_with_urgency(&self, queue: Q, is_urgent: bool, work: impl FnOnce() + Send + 'static) {
        let mut state = self.shared.lock();
        if let Some(waiting) = state.busy.get_mut(&queue) {
            let line = if is_urgent { &mut waiting.urgent } else { &mut waiting.other };
            line.push_back(Box::new(work));
            return;
        }

        let is_every_thread_taken = state.busy.len() >= state.threads;
        if is_every_thread_taken && state.threads < self.max_threads && self.start_thread() {
            state.threads += 1;
        }
        // If the system had no thread to spare, holding the caller up is better than losing a game.
        if state.threads == 0 {
            drop(state);
            return work();
        }

        state.busy.insert(queue.clone(), Waiting::default());
        state.ready.push_back((queue, Box::new(work)));
        drop(state);
        self.shared.changed.notify_one();
    }

    /// Returns false if the system refuses.
    fn start_thread(&self) -> bool {
        let shared = self.shared.clone();
        let yields = self.yields;
        let serve = move || {
            if yields {
                lower_priority();
            }
            while let Some((queue, work)) = shared.wait_for_work() {
                // Work that can fail reports that itself. Whatever happens, the queue must go on.
                let _ = catch_unwind(AssertUnwindSafe(work));
                shared.finish(queue);
            }
        };
        thread::Builder::new().name("minoline-jobs".into()).spawn(serve).is_ok()
    }
}

impl<Q> Drop for Pool<Q> {
    fn drop(&mut self) {
        self.shared.lock().is_dropped = true;
        self.shared.changed.notify_all();
    }
}

impl<Q> Shared<Q> {
    fn lock(&self) -> MutexGuard<'_, State<Q>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns None when the thread is to end.
    fn wait_for_work(&self) -> Option<(Q, Work)> {
        let woken = self.changed.wait_while(self.lock(), |state| state.ready.is_empty() && !state.is_dropped);
        woken.unwrap_or_else(PoisonError::into_inner).ready.pop_front()
    }
}

impl<Q: Eq + Hash> Shared<Q> {
    /// The queue's next piece goes behind all that is ready, so that a long queue keeps no other waiting.
    fn finish(&self, queue: Q) {
        let mut state = self.lock();
        if let Some(next) = state.busy.get_mut(&queue).and_then(Waiting::next) {
            state.ready.push_back((queue, next));
        } else {
            state.busy.remove(&queue);
        }
    }
}

/// Only on Linux does each thread have a priority of its own.
fn lower_priority() {
    const NICENESS: i32 = 10;
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(NICENESS);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn urgent_work_passes_what_waits_and_a_panic_stops_nothing() {
        let pool = Pool::new(1);
        let (open_gate, gate) = channel::<()>();
        pool.add((), move || gate.recv().expect("this fault is part of the test"));

        let (sender, done) = channel();
        for (number, is_urgent) in [(1, false), (2, true), (3, false), (4, true)] {
            let sender = sender.clone();
            pool.add_with_urgency((), is_urgent, move || sender.send(number).unwrap());
        }
        drop(open_gate);
        assert_eq!(done.iter().take(4).collect::<Vec<_>>(), [2, 4, 1, 3]);
    }
}
