//! Files that hold several named tables. The option `sheet` picks one.

use reins_script::wording::listed;

use crate::format::ReadResult;
use crate::limits;
use crate::message::bad_file;
use crate::request::ReadRequest;

/// Reads the one that is asked for, or all. `read` gets a name's position.
pub fn read_each(
    names: &[String],
    request: &ReadRequest,
    mut read: impl FnMut(usize, &ReadRequest) -> ReadResult,
) -> ReadResult {
    limits::check_table_count(names.len())?;
    let wanted = request.options.sheet.as_ref();
    let is_wanted = |name: &str| {
        wanted.is_none_or(|wanted| wanted.trim().to_lowercase() == name.trim().to_lowercase())
    };
    if let Some(wanted) = wanted.filter(|_| !names.iter().any(|name| is_wanted(name))) {
        return Err(bad_file(format!(
            "It has no table called {wanted}. Its tables are {}.",
            listed(names)
        )));
    }
    let (mut tables, are_several) = (Vec::new(), wanted.is_none() && names.len() > 1);
    for (at, name) in names.iter().enumerate().filter(|(_, name)| is_wanted(name)) {
        let options = request.options.with(|options| {
            options.sheet = (wanted.is_some() || are_several).then(|| name.clone())
        });
        let name = if are_several {
            name.trim()
        } else {
            request.name
        };
        tables.extend(read(
            at,
            &ReadRequest {
                name,
                options: &options,
                ..*request
            },
        )?);
    }
    tables
        .iter_mut()
        .for_each(|found| found.source.sheets = names.to_vec());
    Ok(tables)
}
