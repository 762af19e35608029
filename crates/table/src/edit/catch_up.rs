//! Cells that were typed into a table which had changed meanwhile.

use reins_script::Edit;

use crate::Tables;
use crate::diff::follow_rows;

/// The same typing for the table as it is now. `None` if a row or column of it is gone, or if the
/// edits do more than type cells and add rows at the end.
pub fn catch_up(edits: &[Edit], seen: &Tables, now: &Tables) -> Option<Vec<Edit>> {
    let name = edits.first()?.target();
    let (seen, now) = (seen.get(name)?, now.get(name)?);
    let follow = follow_rows(seen, now);
    // The page may show rows of earlier typing that `seen` lacks, so new rows count from the first.
    let mut added: Vec<usize> = Vec::new();
    let mut edits = edits.to_vec();
    for edit in &mut edits {
        match edit {
            Edit::InsertRow { table, at } if table == name && *at >= seen.height() => {
                added.push(*at);
                *at = now.height() + added.len() - 1;
            }
            Edit::Set {
                table, row, column, ..
            } if table == name && now.position(column).is_some() => {
                *row = match added.binary_search(row) {
                    Ok(index) => now.height() + index,
                    Err(_) => follow(*row)?,
                };
            }
            _ => return None,
        }
    }
    Some(edits)
}
