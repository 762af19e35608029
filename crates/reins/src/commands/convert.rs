//! `reins convert` reads files, and writes them in another format.

use reins_formats::write::Sheet;
use reins_script::wording::counted;

use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    args.inputs.pass_over(args.output.path());
    let (mut reading, mut writing) = (args.inputs.options(), args.output.options()?);
    // Asked for the cells as typed and unchanged, the header and empty columns are copied too.
    let is_copy = reading.all_text && args.output.exact;
    reading.keep_empty_columns |= is_copy;
    let loaded = args.inputs.load_with(&reading)?;
    report.notices.extend(loaded.notices.iter().cloned());

    let (written, others) = loaded.found.split_at(if args.output.takes_several() {
        loaded.found.len()
    } else {
        1
    });
    if !others.is_empty() {
        let count = counted(loaded.found.len(), "table");
        report.notices.push(format!(
            "Of {count}, only {} is written. To write them all, use -o DIR/ or -o FILE.xlsx.",
            written[0].name
        ));
    }
    for found in others {
        let size = format!(
            "{} and {}",
            counted(found.table.height(), "row"),
            counted(found.table.width(), "column")
        );
        report.notices.push(
            format!(
                "{} has {size}, and is not written. {}",
                found.name,
                loaded.flags(found)
            )
            .trim_end()
            .to_owned(),
        );
    }
    if let [found] = written {
        writing.header = Some(found.header.clone()).filter(|header| is_copy && !header.is_empty());
    }
    let sheets = written
        .iter()
        .map(|found| Sheet::new(&found.name, &found.table));
    Ok(args
        .output
        .write_all(&loaded, sheets.collect(), &writing, report.json)?)
}
