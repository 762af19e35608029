//! Which rows have the same key.

mod numbering;

use std::sync::OnceLock;

use polars_arrow::array::PrimitiveArray;

use crate::Values;

/// A group number for each row. Groups are numbered as they first appear, and blanks form one.
pub struct Keys {
    pub of_row: Vec<u32>,
    /// Each group's first row.
    pub firsts: Vec<u32>,
}

/// The rows of each group. They are listed when they are first asked for, since a total needs no list.
pub struct Groups {
    pub keys: Keys,
    lists: OnceLock<Lists>,
}

struct Lists {
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl Keys {
    /// With no columns, every row is in one group.
    pub fn of(columns: &[&Values], rows: usize) -> Keys {
        Keys::combined(
            columns.iter().map(|values| Keys::of_stacked(&[values])),
            rows,
        )
    }

    /// Rows are in one group if they are in one by each of `keys`. Once all rows differ, the other
    /// keys are not made.
    pub fn combined(mut keys: impl Iterator<Item = Keys>, rows: usize) -> Keys {
        let mut all = keys.next().unwrap_or_else(|| Keys {
            of_row: vec![0; rows],
            firsts: vec![0; rows.min(1)],
        });
        while all.len() < rows
            && let Some(more) = keys.next()
        {
            all = all.and(more);
        }
        all
    }

    pub fn len(&self) -> usize {
        self.firsts.len()
    }

    /// Gives each row the value of its group.
    pub fn broadcast(self, of_group: &Values) -> Values {
        of_group.take(&PrimitiveArray::from_vec(self.of_row))
    }

    /// Lists the rows of each group. Rows that `order` leaves out are in none.
    pub fn grouped(self, order: impl Iterator<Item = u32> + Clone) -> Groups {
        Groups {
            lists: self.lists(order).into(),
            keys: self,
        }
    }

    pub fn groups(self) -> Groups {
        Groups {
            keys: self,
            lists: OnceLock::new(),
        }
    }

    fn lists(&self, order: impl Iterator<Item = u32> + Clone) -> Lists {
        let mut starts = vec![0u32; self.len().max(1) + 1];
        order
            .clone()
            .for_each(|row| starts[self.of_row[row as usize] as usize + 1] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let mut next = starts.clone();
        let mut rows = vec![0; starts.last().copied().unwrap_or(0) as usize];
        for row in order {
            let slot = &mut next[self.of_row[row as usize] as usize];
            rows[*slot as usize] = row;
            *slot += 1;
        }
        Lists { starts, rows }
    }
}

impl Groups {
    /// A table without rows has one group all the same, which holds none.
    pub fn len(&self) -> usize {
        self.keys.len().max(1)
    }

    #[inline]
    pub fn rows(&self, group: usize) -> &[u32] {
        let all = 0..self.keys.of_row.len() as u32;
        let Lists { starts, rows } = self.lists.get_or_init(|| self.keys.lists(all));
        &rows[starts[group] as usize..starts[group + 1] as usize]
    }
}

impl crate::Table {
    pub fn group_by<N: AsRef<str>>(&self, names: &[N]) -> Result<Keys, reins_script::Problem> {
        let table = self.select(names)?;
        let columns = table.columns().iter();
        let keys = columns.map(|column| Keys::of_stacked(&[&column.keys()]));
        Ok(Keys::combined(keys, self.height()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use reins_script::Value;

    use crate::{Column, Table};

    #[test]
    fn groups_are_numbered_as_they_appear_however_many_rows_there_are() {
        let mixed = |row: usize, of: usize| row.wrapping_mul(2_654_435_761) % 1_000_003 % of;
        let column = |name: &str, cell: &dyn Fn(usize) -> String| {
            let cell = |row: usize| {
                if row % 97 == 5 {
                    " ".repeat(row % 2)
                } else {
                    cell(row)
                }
            };
            Column::from_cells(name, (0..40_000).map(cell))
        };
        let table = Table::new(vec![
            column("short", &|row| format!("k{}", mixed(row, 900))),
            column("long", &|row| {
                format!("a much longer key {}", mixed(row, 30_000))
            }),
            column("close", &|row| {
                (mixed(row, 50_000) as i64 - 700).to_string()
            }),
            column("far", &|row| (mixed(row, 5_000) * 1_000_003).to_string()),
            column("decimal", &|row| format!("{}.5", mixed(row, 70))),
        ]);
        let repeated = table.head(300).select(&["short"]).unwrap();
        let repeated = Table::new(vec![repeated.columns()[0].materialise()])
            .take_or_blank((0..5_000).map(|row| (row % 7 > 0).then_some(mixed(row, 300) as u32)));
        let names = [
            "short",
            "long",
            "close",
            "far",
            "decimal",
            "short decimal",
            "long far",
        ];
        for (table, names) in names
            .map(|names| (&table, names))
            .into_iter()
            .chain([(&repeated, "short")])
        {
            let names: Vec<&str> = names.split(' ').collect();
            let (mut numbers, mut firsts) = (HashMap::<Vec<Value>, u32>::new(), Vec::new());
            let number = |row: usize| {
                let key = names
                    .iter()
                    .map(|name| table.column(name).unwrap().value(row));
                *numbers.entry(key.collect()).or_insert_with(|| {
                    firsts.push(row as u32);
                    firsts.len() as u32 - 1
                })
            };
            let of_row: Vec<u32> = (0..table.height()).map(number).collect();
            let keys = table.group_by(&names).unwrap();
            assert!(keys.of_row == of_row && keys.firsts == firsts, "{names:?}");
        }
    }
}
