//! Computes a flow's columns on the real tables.

use reins_script::steps::{AddColumn, Key};
use reins_script::{Formula, Problem, Step};
use reins_table::{Column, Table};

use super::{
    ColId, Computed, Def, Flow, NodeId, POSITION, emit, lookup, plain, run_action, run_step,
};

impl Flow {
    /// The rows that agree in these columns, in the order in which they first appear.
    pub fn groups(&mut self, node: NodeId, keys: &[ColId]) -> Result<Vec<Vec<usize>>, Problem> {
        if keys.is_empty() {
            return Ok(vec![(0..self.height(node)).collect()]);
        }
        let names: Vec<String> = keys.iter().map(|key| key.name()).collect();
        let groups = self.scratch(node, keys)?.group_by(&names)?;
        let rows = |group| groups.rows(group).iter().map(|row| *row as usize).collect();
        Ok((0..groups.len()).map(rows).collect())
    }

    /// The columns that a node shows, under their labels.
    pub fn table(&mut self, node: NodeId) -> Result<Table, Problem> {
        let columns = self[node].columns.clone().into_iter();
        let columns =
            columns.map(|(label, id)| Ok(self.cells(id, node)?.with_name(&plain(&label))));
        let columns = columns.collect::<Result<_, Problem>>()?;
        Ok(Table::with_height(self.height(node), columns))
    }

    pub(super) fn scratch(&mut self, node: NodeId, columns: &[ColId]) -> Result<Table, Problem> {
        let mut table = Table::with_height(self.height(node), Vec::new());
        for id in columns {
            table = table.with([self.cells(*id, node)?.with_name(&id.name())]);
        }
        Ok(table)
    }

    /// A column's cells in the rows of a node.
    pub fn cells(&mut self, id: ColId, node: NodeId) -> Result<Column, Problem> {
        let rows = self[node].rows;
        if let Some(known) = self.cells.get(&(id, rows)) {
            return Ok(known.clone());
        }
        let cells = match (
            self[id].def.clone(),
            self[rows].taken.clone().zip(self.parent(rows)),
        ) {
            (Def::Computed(it), _) if self[id].rows == rows => self.run(rows, &it)?,
            (Def::Lookup { other, keys }, _) if self[id].rows == rows => {
                self.look_up(rows, other, &keys)?
            }
            (_, Some((taken, parent))) => Table::new(vec![self.cells(id, parent)?])
                .take(taken.to_vec())
                .columns()[0]
                .clone(),
            _ => return Err(emit::fault("It uses a column of another table.")),
        };
        self.cells.insert((id, rows), cells.clone());
        Ok(cells)
    }

    pub fn evaluate(
        &mut self,
        node: NodeId,
        formula: &Formula,
        per: &[ColId],
    ) -> Result<Column, Problem> {
        self.run(
            node,
            &Computed {
                formula: formula.clone(),
                per: per.to_vec(),
                ..Computed::default()
            },
        )
    }

    fn run(&mut self, node: NodeId, it: &Computed) -> Result<Column, Problem> {
        let Computed {
            formula,
            per,
            order,
            ..
        } = it;
        if let Some(id) = ColId::of(formula) {
            return self.cells(id, node);
        }
        let table = self.scratch(node, &it.reads())?;
        let add = AddColumn {
            name: POSITION.to_owned(),
            formula: formula.clone(),
            per: per.iter().map(|id| id.name()).collect(),
            order: order.iter().map(|key| key.key(&ColId::name)).collect(),
            ..AddColumn::default()
        };
        run_action(table, add)?.column(POSITION).cloned()
    }

    fn look_up(&mut self, rows: NodeId, other: NodeId, keys: &[ColId]) -> Result<Column, Problem> {
        let (own, other) = (self.scratch(rows, keys)?, self.table(other)?);
        let on = keys
            .iter()
            .zip(other.names())
            .map(|(key, name)| Key::new(&key.name(), name));
        let step = Step::new("it", lookup("other", on.collect()));
        let joined = run_step(
            &step,
            &[("it", own), ("other", other)].into_iter().collect(),
        )?;
        Ok(joined.columns()[joined.width() - 1].clone())
    }
}
