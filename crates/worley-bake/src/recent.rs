//! What was prepared for the last few pictures, so that their bands share it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::Error;

type Slot<T> = Arc<Mutex<Option<Arc<T>>>>;

pub(crate) struct Recent<T> {
    capacity: usize,
    /// By key, the oldest first.
    slots: Mutex<VecDeque<(usize, Slot<T>)>>,
}

impl<T> Recent<T> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, slots: Mutex::default() }
    }

    /// The value of `key`. While one thread makes it, any other that needs it waits.
    pub fn get(
        &self,
        key: usize,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let slot = self.slot(key);
        let mut slot = slot.lock().expect("another worker panicked");
        Ok(match &*slot {
            Some(value) => value.clone(),
            None => slot.insert(Arc::new(make()?)).clone(),
        })
    }

    fn slot(&self, key: usize) -> Slot<T> {
        let mut slots = self.slots.lock().expect("looking a key up never panics");
        if let Some((_, slot)) = slots.iter().find(|slot| slot.0 == key) {
            return slot.clone();
        }
        if slots.len() == self.capacity {
            slots.pop_front();
        }
        let slot = Slot::default();
        slots.push_back((key, slot.clone()));
        slot
    }
}
