//! A limit on the work that one request may take. It counts steps, not time, so that the same
//! request always gets the same reply.

use std::cell::Cell;
use std::rc::Rc;

/// Some seconds' worth. The unit is a look at one term or one link.
const MOST: u64 = 1_500_000_000;

/// Its clones share one count.
#[derive(Debug, Clone, Default)]
pub(crate) struct Effort(Rc<Cell<u64>>);

impl Effort {
    pub fn spend(&self, units: usize) {
        self.0.set(self.0.get() + units as u64);
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() > MOST
    }
}
