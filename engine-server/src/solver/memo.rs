//! Answers that are worth remembering, in as much memory as the budget can spare.

use std::collections::HashMap;
use std::hash::Hash;

use rustc_hash::FxBuildHasher;

use crate::budget::{Budget, Charge, Need};

/// A memo can always have this much. Whoever starts a search has reserved it.
pub const LEAST_MEMO_BYTES: usize = 256 << 10;
const MOST_MEMO_BYTES: usize = 64 << 20;

/// A hash table has free places, and while it grows it has its old places too.
const PLACES_FOR_AN_ENTRY: usize = 3;

/// When it is full and cannot grow, it forgets everything. That costs time, and changes no answer.
pub struct Memo<K, V> {
    entries: HashMap<K, V, FxBuildHasher>,
    used_bytes: usize,
    allowed_bytes: usize,
    /// This covers what is allowed beyond the least.
    charge: Charge,
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            entries: HashMap::default(),
            used_bytes: 0,
            allowed_bytes: LEAST_MEMO_BYTES,
            charge: budget.empty_charge(),
        }
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.entries.get(key)
    }

    /// The value owns `heap_bytes` outside the table.
    pub fn insert(&mut self, key: K, value: V, heap_bytes: usize) {
        let bytes = PLACES_FOR_AN_ENTRY * size_of::<(K, V)>() + heap_bytes;
        if self.used_bytes + bytes > self.allowed_bytes && !self.grow() {
            self.entries = HashMap::default();
            self.used_bytes = 0;
        }
        self.used_bytes += bytes;
        self.entries.insert(key, value);
    }

    /// Returns whether it could double its allowance.
    fn grow(&mut self) -> bool {
        let doubled = 2 * self.allowed_bytes;
        if doubled > MOST_MEMO_BYTES || self.charge.try_set(Need::Cache, doubled - LEAST_MEMO_BYTES).is_err() {
            return false;
        }
        self.allowed_bytes = doubled;
        true
    }
}
