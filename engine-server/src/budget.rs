//! The one budget for all the memory that peers can make an engine hold.
//!
//! Whatever can grow holds a [`Charge`] of about its size. Only games may use the whole budget, so
//! that no amount of anything else keeps anyone from playing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Debug, thiserror::Error)]
#[error("the engine is at its limit of {} MiB of memory; close games or replays, or try again later", .0 >> 20)]
pub struct OverBudget(usize);

/// How much of the budget a use may fill.
#[derive(Clone, Copy)]
pub enum Need {
    Game,
    /// Something large that a peer asks for, such as an open replay, may fill three quarters.
    Extra,
    /// Deltas that wait for a slow reader may fill half, since a snapshot can replace them.
    Queue,
    /// What only saves time, such as the solver's memos, may fill a quarter.
    Cache,
}

/// A clone is the same budget. Workers use it too.
#[derive(Clone)]
pub struct Budget {
    used: Arc<AtomicUsize>,
    limit: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { used: Arc::default(), limit }
    }

    /// Checks that `bytes` more would fit.
    pub fn check(&self, need: Need, bytes: usize) -> Result<(), OverBudget> {
        let ceiling = match need {
            Need::Game => self.limit,
            Need::Extra => self.limit / 4 * 3,
            Need::Queue => self.limit / 2,
            Need::Cache => self.limit / 4,
        };
        if self.used().saturating_add(bytes) > ceiling { Err(OverBudget(self.limit)) } else { Ok(()) }
    }

    /// Takes `bytes` if they fit.
    pub fn reserve(&self, need: Need, bytes: usize) -> Result<Charge, OverBudget> {
        let mut charge = self.empty_charge();
        charge.try_set(need, bytes)?;
        Ok(charge)
    }

    pub fn empty_charge(&self) -> Charge {
        Charge { budget: self.clone(), bytes: 0 }
    }

    pub fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }
}

/// A part of the budget, which is given back when this is dropped.
pub struct Charge {
    budget: Budget,
    bytes: usize,
}

impl Charge {
    /// For memory that is in use already. This can overdraw the budget, which then refuses others.
    pub fn set(&mut self, bytes: usize) {
        if bytes > self.bytes {
            self.budget.used.fetch_add(bytes - self.bytes, Ordering::Relaxed);
        } else if bytes < self.bytes {
            self.budget.used.fetch_sub(self.bytes - bytes, Ordering::Relaxed);
        }
        self.bytes = bytes;
    }

    /// For memory that is asked for. Shrinking always succeeds.
    pub fn try_set(&mut self, need: Need, bytes: usize) -> Result<(), OverBudget> {
        if bytes > self.bytes {
            self.budget.check(need, bytes - self.bytes)?;
        }
        self.set(bytes);
        Ok(())
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
