//! The columns that each primitive leaves, as far as they can be known without the rows.

use super::{Op, Plan, TEST_COLUMNS, TotalRows};
use crate::steps::JoinKind;
use crate::{Catalog, Field, Schema, Type};

impl Plan {
    /// The columns of the result.
    pub fn schema(&self, catalog: &Catalog) -> Schema {
        let start = self.from.as_ref().map_or_else(Schema::default, |table| {
            catalog.schema(table).cloned().unwrap_or(Schema::unknown())
        });
        self.ops
            .iter()
            .fold(start, |schema, op| op.schema(schema, catalog))
    }
}

fn unify(a: Option<Type>, b: Option<Type>) -> Option<Type> {
    Some(a?.unify(b?))
}

fn select_fields<'a>(schema: &Schema, names: impl IntoIterator<Item = &'a str>) -> Schema {
    let field = |name: &str| match schema.position(name) {
        Some(index) => schema.fields[index].clone(),
        None => Field {
            name: name.to_owned(),
            ..Field::default()
        },
    };
    names.into_iter().map(field).collect()
}

impl Op {
    /// The columns after this primitive, given those before it.
    pub fn schema(&self, mut schema: Schema, catalog: &Catalog) -> Schema {
        if schema.unknown {
            return schema;
        }
        match self {
            Op::Filter { .. }
            | Op::Dedupe { .. }
            | Op::FuzzyDedupe { .. }
            | Op::Sort(_)
            | Op::Stop(_)
            | Op::ExpectOne(_)
            | Op::Rows(_)
            | Op::Totals(TotalRows::Count | TotalRows::Mark)
            | Op::Order { .. } => {}
            // A label such as Total may have been all that made a column text.
            Op::Totals(TotalRows::LeaveOut) => {
                let texts = schema
                    .fields
                    .iter_mut()
                    .filter(|field| field.kind == Some(Type::Text));
                texts.for_each(|field| field.kind = None);
            }
            Op::Pivot { .. }
            | Op::Indicators { .. }
            | Op::Transpose { .. }
            | Op::Header(_)
            | Op::DropWhere(_)
            | Op::SortColumns { .. } => return Schema::unknown(),
            Op::Keep(names) => return select_fields(&schema, names.iter().map(String::as_str)),
            Op::Move { columns, place } => {
                return select_fields(&schema, place.arrange(schema.names(), columns));
            }
            Op::Drop(names) => schema.fields.retain(|field| !names.contains(&field.name)),
            Op::Rename(pairs) => {
                for field in &mut schema.fields {
                    if let Some((_, new)) = pairs.iter().find(|(old, _)| *old == field.name) {
                        field.name.clone_from(new);
                    }
                }
            }
            Op::Compute { sets, .. } => {
                for set in sets {
                    let mixed = set.only.is_some() && schema.has(&set.name);
                    let kind = if mixed {
                        unify(schema.kind(&set.name), set.kind)
                    } else {
                        set.kind
                    };
                    let unit = if mixed {
                        schema.unit(&set.name)
                    } else {
                        set.unit
                    };
                    schema.set_in_unit(
                        &set.name,
                        kind.filter(|_| !set.typed),
                        unit.filter(|_| !set.typed),
                    );
                }
            }
            Op::Recode { column, .. }
            | Op::Explode { column, .. }
            | Op::Interpret { column, .. } => schema.set(column, None),
            Op::Edit { .. } => {
                for (column, _) in self.access().writes {
                    if schema.has(column) {
                        schema.set(column, None);
                    }
                }
            }
            Op::Identity(name) => schema.set(name, Some(Type::Integer)),
            Op::Rewrite { columns, .. } => columns.iter().for_each(|name| schema.set(name, None)),
            Op::SplitName { parts, .. } => {
                parts
                    .iter()
                    .for_each(|part| schema.set(part, Some(Type::Text)));
            }
            Op::Entities(plan) => schema.set(&plan.name, Some(Type::Integer)),
            Op::Categorise(rules) => schema.set(&rules.name, None),
            Op::Range(range) => schema.set(&range.name, range.kind),
            Op::Group { by, values } => {
                schema = select_fields(&schema, by.iter().map(String::as_str));
                values
                    .iter()
                    .for_each(|value| schema.set_in_unit(&value.name, value.kind, value.unit));
            }
            Op::Unpivot {
                columns,
                name,
                value,
            } => {
                let kind = columns
                    .iter()
                    .map(|column| schema.kind(column))
                    .reduce(unify)
                    .flatten();
                let unit = columns.iter().find_map(|column| schema.unit(column));
                schema.fields.retain(|field| !columns.contains(&field.name));
                schema.set(name, None);
                schema.set_in_unit(value, kind, unit);
            }
            Op::Join(join) if matches!(join.kind, JoinKind::Semi | JoinKind::Anti) => {}
            Op::Join(join) => {
                let is_key = |field: &Field| join.keys.iter().any(|(_, key)| *key == field.name);
                schema.fields.extend(
                    join.right
                        .schema(catalog)
                        .fields
                        .into_iter()
                        .filter(|field| !is_key(field)),
                );
            }
            Op::FuzzyJoin(join) => {
                schema.fields.extend(join.right.schema(catalog).fields);
                if let Some(score) = &join.score {
                    schema.set(score, Some(Type::Decimal));
                }
            }
            Op::Append(parts) => {
                for field in parts.iter().flat_map(|part| part.schema(catalog).fields) {
                    let kind = if schema.has(&field.name) {
                        unify(schema.kind(&field.name), field.kind)
                    } else {
                        field.kind
                    };
                    schema.set_in_unit(&field.name, kind, schema.unit(&field.name).or(field.unit));
                }
            }
            Op::Reconcile(reconcile) => {
                schema.fields.extend(reconcile.right.schema(catalog).fields);
                schema.set(&reconcile.status, Some(Type::Text));
                reconcile
                    .group
                    .iter()
                    .for_each(|name| schema.set(name, Some(Type::Integer)));
            }
            Op::Test { .. } => {
                return Schema::new(TEST_COLUMNS.map(|(name, kind)| (name, Some(kind))));
            }
        }
        schema
    }
}
