//! OpenRefine's recipes: a list of operations on one table, each with the facets that chose its rows.

mod grel;

use reins_script::steps::{
    Action, AddColumn, Cut, DropColumns, ExtraPieces, Fill, Filler, Filter, KeepColumns,
    MoveColumns, NewName, Pair, Recode, Rename, SetColumns, Sort, Split,
};
use reins_script::{Columns, Formula, Function, Order, Origin, Place, Script, SortKey, Step};
use reins_table::Table;
use serde_json::Value as Json;

use crate::flow::run_step;
use crate::{Files, Imported, Reading, Refusal};

type Outcome<T> = Result<T, String>;

fn text<'a>(json: &'a Json, field: &str) -> Outcome<&'a str> {
    json[field].as_str().ok_or(format!("It has no {field}."))
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn texts(json: &Json) -> Vec<String> {
    items(json).iter().map(as_text).collect()
}

fn as_text(json: &Json) -> String {
    json.as_str()
        .map_or_else(|| json.to_string(), str::to_owned)
}

fn unknown<T>(what: impl std::fmt::Display) -> Outcome<T> {
    Err(format!("Reins does not take over {what}."))
}

pub(crate) fn import(operations: &[Json], files: &mut dyn Files) -> Result<Imported, Vec<Refusal>> {
    let whole = |why: String| vec![Refusal { origin: None, why }];
    let [file] = files
        .names()
        .try_into()
        .map_err(|_| whole("A recipe is for one table. Give just that file.".to_owned()))?;
    let opened = files.open(
        &file,
        &Reading {
            is_detected: true,
            ..Reading::default()
        },
    );
    let opened = opened.map_err(|problem| whole(problem.message))?;
    let (mut table, mut steps, mut refusals) = (opened.table, Vec::new(), Vec::new());
    for (line, operation) in (1..).zip(operations) {
        let code = text(operation, "description")
            .or(text(operation, "op"))
            .unwrap_or_default();
        let origin = Origin {
            line,
            code: code.replace('\n', " "),
            is_operation: true,
            ..Origin::default()
        };
        let done = translate(operation, &table).and_then(|(actions, only)| {
            for action in actions {
                let step = Step {
                    only: only.clone(),
                    origin: Some(Box::new(origin.clone())),
                    ..Step::new(&opened.name, action)
                };
                // After a refusal, a column may be lacking that the recipe would have.
                if refusals.is_empty() {
                    table = run_step(
                        &step,
                        &[(&opened.name, table.clone())].into_iter().collect(),
                    )
                    .map_err(|problem| problem.message)?;
                }
                steps.push(step);
            }
            Ok(())
        });
        refusals.extend(done.err().map(|why| Refusal {
            origin: Some(origin),
            why,
        }));
    }
    if refusals.is_empty() {
        Ok(Imported {
            script: Script::new(steps),
            notices: Vec::new(),
        })
    } else {
        Err(refusals)
    }
}

/// The steps, and the rows that they are for.
fn translate(operation: &Json, table: &Table) -> Outcome<(Vec<Action>, Option<Formula>)> {
    let only = chosen_rows(&operation["engineConfig"])?;
    let column = text(operation, "columnName")
        .or(text(operation, "baseColumnName"))
        .map(str::to_owned);
    let columns = column.clone().map(|name| Columns::named([name]));
    let own = column.clone().map(Formula::column);
    let at = |field: &str| operation[field].as_u64().map(|it| it as usize);
    let before = |at: Option<usize>, names: Vec<&str>| {
        at.and_then(|at| names.get(at).map(|it| Place::Before((*it).to_owned())))
            .unwrap_or(Place::Last)
    };
    let action: Action = match text(operation, "op")?.trim_start_matches("core/") {
        "column-rename" => Rename {
            names: vec![NewName {
                from: text(operation, "oldColumnName")?.to_owned(),
                to: text(operation, "newColumnName")?.to_owned(),
            }],
        }
        .into(),
        "column-removal" => DropColumns { columns: columns? }.into(),
        "multi-column-removal" => DropColumns {
            columns: Columns::Named(texts(&operation["columnNames"])),
        }
        .into(),
        "column-reorder" if operation["isPureReorder"] == true => MoveColumns {
            columns: Columns::Named(texts(&operation["columnNames"])),
            place: Place::First,
        }
        .into(),
        "column-reorder" => KeepColumns {
            columns: Columns::Named(texts(&operation["columnNames"])),
        }
        .into(),
        "column-move" => {
            let others = table
                .names()
                .filter(|name| Ok(*name) != column.as_deref())
                .collect();
            MoveColumns {
                columns: columns?,
                place: before(at("index"), others),
            }
            .into()
        }
        "text-transform" if operation["repeat"] != true => {
            let (formula, can_fail) = grel::formula(text(operation, "expression")?, &column?)?;
            let formula = if can_fail && operation["onError"] == "keep-original" {
                fx!("COALESCE(TEXT(a), TEXT(b))", formula, own?)
            } else {
                formula
            };
            SetColumns {
                columns: columns?,
                formula,
                ..SetColumns::default()
            }
            .into()
        }
        "column-addition" => {
            let (formula, _) = grel::formula(text(operation, "expression")?, &column?)?;
            let place = before(at("columnInsertIndex"), table.names().collect());
            AddColumn {
                name: text(operation, "newColumnName")?.to_owned(),
                formula,
                place,
                ..AddColumn::default()
            }
            .into()
        }
        "mass-edit" if text(operation, "expression")?.trim_start_matches("grel:") == "value" => {
            let pairs = |edit: &Json| {
                let blank = (edit["fromBlank"] == true).then(String::new);
                let all = texts(&edit["from"])
                    .into_iter()
                    .filter(|it| !it.is_empty())
                    .chain(blank);
                all.map(|from| Pair {
                    from,
                    to: as_text(&edit["to"]),
                })
                .collect::<Vec<_>>()
            };
            Recode {
                columns: columns?,
                pairs: items(&operation["edits"]).iter().flat_map(pairs).collect(),
                ..Recode::default()
            }
            .into()
        }
        "fill-down" if only.is_none() => Fill {
            columns: columns?,
            with: Filler::Previous,
            ..Fill::default()
        }
        .into(),
        "blank-down" if only.is_none() => SetColumns {
            columns: columns?,
            formula: fx!(r#"IF(a = PREVIOUS(a), "", a)"#, own?),
            ..SetColumns::default()
        }
        .into(),
        removal @ ("row-removal" | "row-keep-matched") => {
            let filter = Filter {
                remove: removal == "row-removal",
                condition: only.unwrap_or(Formula::value(true)),
                ..Filter::default()
            };
            return Ok((vec![filter.into()], None));
        }
        "row-reorder" if operation["mode"] != "record-based" => Sort {
            by: items(&operation["sorting"]["criteria"])
                .iter()
                .map(sort_key)
                .collect::<Outcome<_>>()?,
        }
        .into(),
        "column-split"
            if operation["mode"] == "separator" && operation["regex"] != true && only.is_none() =>
        {
            let (column, separator) = (column?, text(operation, "separator")?);
            let cells = table.column(&column).map(|it| {
                it.text()
                    .iter()
                    .flatten()
                    .map(|cell| cell.split(separator).count())
                    .max()
            });
            let count = cells
                .ok()
                .flatten()
                .unwrap_or(1)
                .min(at("maxColumns").filter(|it| *it > 0).unwrap_or(usize::MAX));
            let names = (1..=count)
                .map(|number| format!("{column} {number}"))
                .collect();
            let (at, place) = (
                Cut::Separator(separator.to_owned()),
                Place::After(column.clone()),
            );
            let removal = (operation["removeOriginalColumn"] == true)
                .then_some(DropColumns { columns: columns? }.into());
            let split = Split {
                column,
                at,
                names,
                extra: ExtraPieces::KeepInLast,
                place,
            };
            return Ok(([split.into()].into_iter().chain(removal).collect(), None));
        }
        other => return unknown(format!("the operation {other} with these options")),
    };
    Ok((vec![action], only))
}

fn sort_key(criterion: &Json) -> Outcome<SortKey> {
    let text_order = match text(criterion, "valueType")? {
        _ if criterion["blankPosition"].as_i64().is_some_and(|it| it < 0)
            || criterion["caseSensitive"] == true =>
        {
            return unknown("this order");
        }
        "string" => Order::Alphabet,
        _ => Order::Usual,
    };
    Ok(SortKey {
        text_order,
        ..SortKey::new(text(criterion, "column")?, criterion["reverse"] == true)
    })
}

fn chosen_rows(engine: &Json) -> Outcome<Option<Formula>> {
    match items(&engine["facets"]) {
        [] => Ok(None),
        _ if engine["mode"] == "record-based" => unknown("facets on records"),
        facets => facets
            .iter()
            .map(facet)
            .collect::<Outcome<Vec<_>>>()
            .map(|all| Some(Formula::all(all))),
    }
}

fn facet(facet: &Json) -> Outcome<Formula> {
    let column = text(facet, "columnName")?;
    let value = || grel::formula(text(facet, "expression")?, column).map(|(formula, _)| formula);
    let condition = match text(facet, "type")? {
        "list" => {
            let (value, chosen) = (
                value()?,
                items(&facet["selection"])
                    .iter()
                    .map(|choice| &choice["v"]["v"]),
            );
            let (flags, others): (Vec<&Json>, Vec<&Json>) = chosen.partition(|it| it.is_boolean());
            let flags = flags.into_iter().map(|flag| {
                if flag == true {
                    value.clone()
                } else {
                    value.clone().fails()
                }
            });
            let listed = (!others.is_empty()).then(|| {
                fx!("TEXT(a)", value).then(
                    Function::In,
                    others.iter().map(|it| Formula::value(as_text(it).as_str())),
                )
            });
            let blank = (facet["selectBlank"] == true).then(|| fx!("ISBLANK(a)", value));
            let all: Vec<Formula> = flags.chain(listed).chain(blank).collect();
            // A facet with nothing chosen leaves every row.
            if all.is_empty() {
                return Ok(Formula::value(true));
            }
            Formula::any(all)
        }
        "text" => {
            let query = text(facet, "query")?;
            let pattern = if facet["mode"] == "regex" {
                query.to_owned()
            } else {
                regex::escape(query)
            };
            let flags = if facet["caseSensitive"] == true {
                ""
            } else {
                "(?i)"
            };
            fx!(
                "REGEXMATCH(a, b)",
                Formula::column(column),
                Formula::value(format!("{flags}{pattern}").as_str())
            )
        }
        "range" if facet["selectNumeric"] == true => {
            let limit = |field: &str| {
                as_text(&facet[field])
                    .parse::<Formula>()
                    .map_err(|problem| problem.message)
            };
            let inside = fx!(
                "VALUE(a) >= b and VALUE(a) < c",
                value()?,
                limit("from")?,
                limit("to")?
            );
            let blank = (facet["selectBlank"] == true)
                .then(|| value().map(|it| fx!("ISBLANK(a)", it)))
                .transpose()?;
            let words = (facet["selectNonNumeric"] == true)
                .then(|| value().map(|it| fx!("NOTBLANK(a) and NOT(ISNUMBER(a))", it)))
                .transpose()?;
            Formula::any([inside].into_iter().chain(blank).chain(words))
        }
        other => return unknown(format!("a facet of the type {other}")),
    };
    Ok(if facet["invert"] == true {
        condition.fails()
    } else {
        condition
    })
}
