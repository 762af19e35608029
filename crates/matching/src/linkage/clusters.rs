//! Sets of records that grow by merging.

pub(super) struct Clusters {
    of_record: Vec<u32>,
    /// Empty while a record is alone.
    members: Vec<Vec<u32>>,
}

impl Clusters {
    pub fn new(records: usize) -> Clusters {
        Clusters {
            of_record: (0..records as u32).collect(),
            members: vec![Vec::new(); records],
        }
    }

    pub fn of(&self, record: u32) -> u32 {
        self.of_record[record as usize]
    }

    /// All that are with this record.
    pub fn members(&self, record: u32) -> &[u32] {
        match self.members[self.of(record) as usize].as_slice() {
            [] => std::slice::from_ref(&self.of_record[record as usize]),
            members => members,
        }
    }

    pub fn merge(&mut self, a: u32, b: u32) {
        let (small, large) = if self.members(a).len() < self.members(b).len() {
            (a, b)
        } else {
            (b, a)
        };
        let (moved, from, to) = (self.members(small).to_vec(), self.of(small), self.of(large));
        if from == to {
            return;
        }
        self.members[from as usize] = Vec::new();
        moved
            .iter()
            .for_each(|record| self.of_record[*record as usize] = to);
        let members = &mut self.members[to as usize];
        members.extend(members.is_empty().then_some(to).into_iter().chain(moved));
    }
}
