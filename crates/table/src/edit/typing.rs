//! Typed cells as a patch on their column, and the column's type afterwards.

use reins_script::Type;
use reins_script::spelling::means_missing;

use crate::{Column, Patch, Reading};

/// So many cells are enough to show that most text is not numbers or dates.
const SAMPLE: usize = 64;

pub(super) fn apply_patch(column: Column, mut typed: Patch) -> Column {
    // A row that was added at the end, typed in and removed again leaves its cells behind.
    typed.split_off(&(column.len() as u32));
    if typed.is_empty() {
        return column;
    }
    let known = infer_from_patch(&column, &typed);
    // A patch swallows those under it that are not much larger, which keeps both the layers and
    // the bytes written for each edit few.
    let mut base = column.clone();
    while let Some((under, patch)) = base.patch().filter(|(_, p)| p.len() <= 2 * typed.len()) {
        for (row, cell) in patch {
            typed.entry(*row).or_insert_with(|| cell.clone());
        }
        base = under.clone();
    }
    let reading = known.unwrap_or_else(|| {
        let whole = base.with_patch(typed.clone(), Reading::TEXT);
        column.replace_text(whole.text().clone()).reading()
    });
    let patched = base.with_patch(typed, reading).with_name(column.name());
    patched.with_order(column.order().cloned())
}

/// The column under its patches, and the patches as one.
pub(super) fn lift_patches(column: &Column) -> (Column, Patch) {
    let (mut base, mut cells) = (column, Patch::new());
    while let Some((under, patch)) = base.patch() {
        // A stored patch may hold cells past the end, which a new row must not inherit.
        for (row, cell) in patch.range(..column.len() as u32) {
            cells.entry(*row).or_insert_with(|| cell.clone());
        }
        base = under;
    }
    (
        base.with_name(column.name())
            .with_order(column.order().cloned()),
        cells,
    )
}

/// The type after typing, where that can be told without reading the whole column.
fn infer_from_patch(column: &Column, typed: &Patch) -> Option<Reading> {
    let old = column.reading();
    let of = |cells: Column| Reading::infer_with(cells.text(), old.certain_spelling());
    let new = of(Column::from_cells(
        "",
        typed.values().filter(|cell| !means_missing(cell)),
    ));
    let is_text = new.kind == Some(Type::Text);
    let fits = || typed.values().all(|cell| old.read(cell).is_some());
    match old.kind {
        None => Some(of(Column::from_cells("", typed.values()))),
        Some(Type::Text) if is_text => Some(old),
        Some(Type::Text) => {
            let kept = (0..column.len()).filter(|row| !typed.contains_key(&(*row as u32)));
            let cells = kept
                .map(|row| column.cell(row))
                .filter(|cell| !means_missing(cell));
            (of(Column::from_cells("", cells.take(SAMPLE))) == Reading::TEXT).then_some(old)
        }
        // `007` can be read as a number, but it makes the column one of codes.
        Some(kind) if old.doubt.is_none() && fits() && !(kind.is_number() && is_text) => Some(old),
        Some(_) => is_text.then_some(Reading::TEXT),
    }
}
