//! The words of forms, where a field's name does not speak for itself.

/// The step (`*` for any), the field, and its label. The first that fits is taken.
const LABELS: &[(&str, &str, &str)] = &[
    ("append", "source", "Column for the source"),
    ("categorise", "other", "Table of rules"),
    ("categorise", "keyword", "Its keywords"),
    ("categorise", "category", "Its categories"),
    ("categorise", "fit", "Keywords count"),
    ("convert", "to", "Convert to"),
    ("convert", "strip", "Signs and units"),
    ("convert", "order", "Order in dates"),
    ("convert", "latest_year", "Two-digit years end at"),
    ("convert", "unconverted", "Other values"),
    ("copy_column", "from", "From the table"),
    ("copy_rows", "from", "From the table"),
    ("copy_rows", "one", "Copy"),
    ("copy_rows", "rows", "Where"),
    ("copy_rows", "at", "As row number"),
    ("create_table", "names", "Columns"),
    ("crosstab", "rows", "A row for each"),
    ("crosstab", "column", "A column for each"),
    ("dedupe", "columns", "Alike in"),
    ("divide_by_conditions", "parts", "New tables"),
    ("divide_by_conditions", "rest", "Table for the rest"),
    ("edit_rows", "skip_absent", "Other edits"),
    ("expand", "by", "In steps of"),
    ("extract", "part", "Take"),
    ("fill", "with", "Fill"),
    ("filter", "remove", "Keep or remove"),
    ("filter", "condition", "Rows where"),
    ("fold_rows", "count", "Rows in each"),
    ("frequencies", "commonest_first", "Order"),
    ("generate", "by", "In steps of"),
    ("insert_row", "at", "As row number"),
    ("interpret", "meaning", "Read"),
    ("join", "ignoring", "Keys may differ in"),
    ("join", "kind", "Rows"),
    ("join", "columns", "Columns to add"),
    ("join", "condition", "And where"),
    ("join", "matches", "Several matches"),
    ("join_rows", "rejoin", "Only rows"),
    ("join_by_date", "nearest", "Take the nearest row"),
    ("join_by_date", "other_date", "Its name in the other"),
    ("join_by_date", "days", "Most days away"),
    ("join_by_date", "ties", "Several rows of a date"),
    ("move_row", "to", "To row number"),
    ("pad", "right", "Side"),
    ("pivot", "rows", "A row for each"),
    ("pivot", "column", "A column for each"),
    ("pivot", "of", "Holding"),
    ("pivot", "empty", "Where there is nothing"),
    ("promote_header", "row", "Row number"),
    ("recode", "pairs", "Values"),
    ("recode", "unlisted", "Other values"),
    ("reconcile", "other_amount", "Its name in the other"),
    ("replace", "pattern", "Look for"),
    ("replace", "with", "Replace with"),
    ("replace_words", "pairs", "Words"),
    ("sample", "count", "Rows"),
    ("scale_mean", "least", "Fewest answers"),
    ("sort", "by", "Sort by"),
    ("sort_columns", "by", "Sort"),
    ("split", "at", "Split"),
    ("split", "names", "New columns"),
    ("split", "extra", "Extra pieces"),
    ("standardise", "to", "As"),
    ("standardise", "country", "Country of phone numbers"),
    ("standardise", "country_column", "Column of their countries"),
    ("summarise", "sorted", "Order of the groups"),
    ("summarise", "measures", "Work out"),
    ("test", "grouped", "Compare"),
    ("test", "other", "Other column"),
    ("test", "kind", "Test"),
    ("test", "level", "Significance level"),
    ("top", "last", "Keep the"),
    ("top", "count", "Rows"),
    ("totals", "count", "Treat them"),
    ("change_zone", "to", "New zone"),
    ("change_zone", "from", "Zone of times without an offset"),
    ("total_row", "of", "Kind of total"),
    ("transpose", "bare", "Names"),
    ("trim", "inside", "Spaces"),
    ("unpivot", "name", "Column for the names"),
    ("unpivot", "value", "Column for the values"),
    ("unpivot_groups", "stems", "Each group has"),
    ("unpivot_groups", "name", "Column for the groups"),
    ("window", "of", "Holding"),
    ("*", "at_least", "When blanks are"),
    ("*", "by", "For each"),
    ("*", "descending", "Order"),
    ("*", "into", "New table"),
    ("*", "limit", "Number or share"),
    ("*", "name", "New column"),
    ("*", "on", "Matching"),
    ("*", "only", "Only in rows where"),
    ("*", "order", "In order of"),
    ("*", "other", "Other table"),
    ("*", "per", "Within each"),
    ("*", "place", "Position"),
    ("*", "places", "Decimal places"),
    ("*", "row", "The row where"),
    ("*", "when", "Only if"),
    ("*", "when_table", "Table for that condition"),
];

/// Labels for the fields inside an item or a choice.
const INNER_LABELS: &[(&str, &str)] = &[
    ("other", "Its name in the other table"),
    ("descending", "Order"),
    ("text_order", "For text"),
];

/// Labels for the choices that add no words to a sentence.
const SILENT_CHOICES: &[(&str, &str)] = &[
    ("nearest", "To the nearest"),
    ("any", "Any"),
    ("usual", "As suits the cells"),
    ("unstated", "As the column shows"),
];

/// What a new form holds where a step needs a value and nearly any will do.
const STARTS: &[(&str, &str, &str)] = &[
    ("categorise", "name", "category"),
    ("concatenate", "separator", " "),
    ("join_rows", "separator", ", "),
    ("pad", "filler", "0"),
    ("promote_header", "row", "1"),
    ("reconcile", "tolerance", "0"),
    ("reverse_scale", "lowest", "1"),
    ("round", "places", "0"),
    ("sample", "seed", "1"),
    ("total_row", "label", "Total"),
    ("unpivot", "name", "name"),
    ("unpivot", "value", "value"),
    ("unpivot_groups", "name", "group"),
];

fn for_step(table: &[(&str, &str, &'static str)], op: &str, field: &str) -> Option<&'static str> {
    let fits =
        |(step, name, _): &&(&str, &str, &str)| (*step == op || *step == "*") && *name == field;
    table.iter().find(fits).map(|(.., text)| *text)
}

fn by_name(table: &[(&str, &'static str)], wanted: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(name, _)| *name == wanted)
        .map(|(_, label)| *label)
}

pub(super) fn of_field(op: &str, field: &str) -> Option<&'static str> {
    for_step(LABELS, op, field)
}

pub(super) fn of_inner_field(field: &str) -> Option<&'static str> {
    by_name(INNER_LABELS, field)
}

pub(super) fn of_silent_choice(tag: &str) -> &'static str {
    by_name(SILENT_CHOICES, tag).unwrap_or("No")
}

pub(super) fn start(op: &str, field: &str) -> Option<&'static str> {
    for_step(STARTS, op, field)
}
