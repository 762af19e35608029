//! The columns that each primitive leaves, as far as they can be known without the rows.

use super::{Op, Plan, TEST_COLUMNS};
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
    Schema::new(names.into_iter().map(|name| (name, schema.kind(name))))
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
            | Op::Order { .. } => {}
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
                    schema.set(&set.name, kind.filter(|_| !set.typed));
                }
            }
            Op::Recode { column, .. }
            | Op::Explode { column, .. }
            | Op::Interpret { column, .. } => schema.set(column, None),
            Op::Range(range) => schema.set(&range.name, range.kind),
            Op::Group { by, values } => {
                schema = select_fields(&schema, by.iter().map(String::as_str));
                values
                    .iter()
                    .for_each(|value| schema.set(&value.name, value.kind));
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
                schema.fields.retain(|field| !columns.contains(&field.name));
                schema.set(name, None);
                schema.set(value, kind);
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
                    schema.set(&field.name, kind);
                }
            }
            Op::Reconcile(reconcile) => {
                schema.fields.extend(reconcile.right.schema(catalog).fields);
                schema.set(&reconcile.status, Some(Type::Text));
            }
            Op::Test { .. } => {
                return Schema::new(TEST_COLUMNS.map(|(name, kind)| (name, Some(kind))));
            }
        }
        schema
    }
}
