//! Rows that total other rows never enter a sum unasked.

use reins_script::plan::{Op, TotalRows};
use reins_script::wording::counted;
use reins_script::{Code, Evidence, Problem, Type};
use reins_table::{Column, Table};

const MOST_EVIDENCE: usize = 20;

pub(super) fn treat(mut table: Table, treatment: TotalRows) -> Table {
    match treatment {
        TotalRows::Count => table.total_rows = Default::default(),
        TotalRows::Mark => table.total_rows = (0..table.height() as u32).collect(),
        TotalRows::LeaveOut => {
            // A label such as Total may have been all that made a column text.
            let has_label = |column: &&Column| {
                let is_label = |row: &u32| column.cell(*row as usize).contains(char::is_alphabetic);
                column.kind() == Type::Text && table.total_rows.iter().any(is_label)
            };
            let data = table.without_totals();
            let labelled = table.columns().iter().filter(has_label);
            let anew = labelled.filter_map(|column| data.column(column.name()).ok());
            let anew: Vec<Column> = anew
                .map(|column| column.replace_text(column.text().clone()))
                .collect();
            return data.with(anew);
        }
    }
    table
}

/// The problem that the primitive would count the table's totals along with what they total.
pub(super) fn find_double_count(op: &Op, table: &Table) -> Option<Problem> {
    table.total_rows.first()?;
    if !op.combines_rows() || table.total_rows.len() == table.height() {
        return None;
    }
    let evidence: Vec<Evidence> = (table.total_rows.iter().take(MOST_EVIDENCE))
        .filter_map(|row| find_label(table, *row as usize))
        .collect();
    let label = evidence
        .first()
        .map(|label| label.cell.clone())
        .unwrap_or_default();
    let subject = match table.total_rows.len() - 1 {
        0 => format!("The row “{label}” looks like a total"),
        more => format!(
            "The row “{label}” and {} look like totals",
            counted(more, "other")
        ),
    };
    let message =
        format!("{subject}, so this step would count the other rows twice. Say what is meant.");
    Some(Problem::new(Code::Ambiguous, message).with_evidence(evidence))
}

fn find_label(table: &Table, row: usize) -> Option<Evidence> {
    let mut columns = table.columns().iter();
    Some(
        columns
            .find(|column| !column.cell(row).trim().is_empty())?
            .evidence(row),
    )
}
