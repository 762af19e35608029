//! The fields of each step, for forms in the page and for a model's argument schemas.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use utoipa::ToSchema;

use super::template::{self, Alternative, Node};
use super::{PartKind, labels};
use crate::steps::{DEFINITIONS, Definition};
use crate::wording::capitalised;

/// A filled form, with `op`, is the step's JSON.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Form {
    pub op: String,
    pub title: String,
    pub group: String,
    pub about: String,
    /// The ending of the usual name of the new table, if the step makes one.
    pub makes: Option<String>,
    pub fields: Vec<FormField>,
}

/// One input of a form, named after its field in the JSON.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct FormField {
    /// Empty where the field is the whole of a list's item, or of what a choice carries.
    pub name: String,
    pub label: String,
    pub kind: FieldKind,
    pub optional: bool,
    /// What a new form holds here.
    pub start: Option<String>,
    #[schema(no_recursion)]
    pub choices: Vec<FormChoice>,
    /// For `items`: the fields of each.
    #[schema(no_recursion)]
    pub fields: Vec<FormField>,
}

/// With no fields its JSON is `"value"`; with some, `{"value": what they hold}`; with an empty
/// `value`, what they hold alone.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct FormChoice {
    pub value: String,
    pub label: String,
    pub fields: Vec<FormField>,
}

/// What a field holds, which decides how it is read and edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    Table,
    NewTable,
    Column,
    NewColumn,
    /// The name of one of the script's lists.
    List,
    Text,
    /// A whole JSON number.
    Count,
    /// Any JSON number.
    Number,
    /// `"3"` or `"30%"`.
    Amount,
    Formula,
    Condition,
    /// A choice whose plainest form is an array of names.
    Columns,
    Choice,
    /// A JSON boolean, worded by its two choices.
    Flag,
    /// A JSON array.
    Items,
}

impl FieldKind {
    pub(super) fn part(self) -> PartKind {
        match self {
            FieldKind::Table => PartKind::Table,
            FieldKind::NewTable => PartKind::NewTable,
            FieldKind::Column => PartKind::Column,
            FieldKind::NewColumn => PartKind::NewColumn,
            FieldKind::List => PartKind::List,
            FieldKind::Text => PartKind::Text,
            FieldKind::Count | FieldKind::Number | FieldKind::Amount => PartKind::Number,
            FieldKind::Formula | FieldKind::Condition => PartKind::Formula,
            FieldKind::Columns | FieldKind::Choice | FieldKind::Flag | FieldKind::Items => {
                PartKind::Choice
            }
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self.part() {
            PartKind::Table => "a table",
            PartKind::Column => "a column",
            PartKind::Text => "a text in quotes",
            PartKind::Number => "a number",
            PartKind::Formula => "a formula",
            _ => "a name",
        }
    }
}

/// A form for each kind of step.
pub fn forms() -> Vec<Form> {
    DEFINITIONS
        .iter()
        .map(|definition| form(definition))
        .collect()
}

fn form(definition: &Definition) -> Form {
    let mut fields = fields(template::step_template(definition), false);
    for field in &mut fields {
        if let Some(label) = labels::of_field(definition.op, &field.name) {
            label.clone_into(&mut field.label);
        }
        field.start = labels::start(definition.op, &field.name).map(str::to_owned);
    }
    fields.sort_by_key(|field| field.name.starts_with("when"));
    Form {
        op: definition.op.to_owned(),
        title: definition.title.to_owned(),
        group: definition.group.to_owned(),
        about: definition.about.to_owned(),
        makes: definition.makes.map(str::to_owned),
        fields,
    }
}

/// A field that the step cannot do without, and that its JSON lacks.
pub(crate) fn missing_field(definition: &Definition, step: &Json) -> Option<&'static str> {
    template::step_template(definition)
        .iter()
        .find_map(|node| match node {
            Node::Slot { field, .. } | Node::List { field, .. } => {
                step[field].is_null().then_some(field.as_str())
            }
            Node::Choice { field, .. } => step[field]
                .as_array()
                .is_some_and(Vec::is_empty)
                .then_some(field.as_str()),
            _ => None,
        })
}

fn fields(nodes: &[Node], optional: bool) -> Vec<FormField> {
    let field = |name: &str, kind: FieldKind| {
        let label = labels::of_inner_field(name)
            .map_or_else(|| capitalised(&name.replace('_', " ")), str::to_owned);
        FormField {
            name: name.to_owned(),
            label,
            kind,
            optional,
            start: None,
            choices: Vec::new(),
            fields: Vec::new(),
        }
    };
    let of_node = |node: &Node| match node {
        Node::Words(_) | Node::Plural => Vec::new(),
        Node::Slot { field: name, kind } => vec![field(name, *kind)],
        Node::Optional(inner) => fields(inner, true),
        Node::List {
            field: name, item, ..
        } => vec![FormField {
            fields: fields(item, false),
            ..field(name, FieldKind::Items)
        }],
        Node::Choice {
            field: name,
            alternatives,
        } => {
            let has = |tag: &str| {
                alternatives
                    .iter()
                    .any(|alternative| alternative.tag == tag)
            };
            let kind = [("", FieldKind::Columns), ("true", FieldKind::Flag)]
                .into_iter()
                .find(|(tag, _)| has(tag));
            vec![FormField {
                choices: alternatives.iter().map(choice).collect(),
                ..field(name, kind.map_or(FieldKind::Choice, |(_, kind)| kind))
            }]
        }
    };
    nodes.iter().flat_map(of_node).collect()
}

fn choice(alternative: &Alternative) -> FormChoice {
    let words = alternative.nodes.iter().map(|node| match node {
        Node::Words(words) => words.as_str(),
        Node::Optional(_) => "",
        Node::Plural => "s ",
        _ => "…",
    });
    let label = capitalised(words.collect::<String>().trim_matches([',', ';', ' ']));
    let label = if label.is_empty() {
        labels::of_silent_choice(&alternative.tag).to_owned()
    } else {
        label
    };
    FormChoice {
        value: alternative.tag.clone(),
        label,
        fields: fields(&alternative.nodes, false),
    }
}
