//! Phones, countries and names, and the rows that are one person.

use reins_intent::{Kind, Node};
use reins_script::steps::{
    CopyColumn, MergeRecords, Preference, SamePerson, Sameness, SplitName, Standard, Standardise,
};
use reins_script::{Columns, Formula, Function};

use crate::lexicon::LEXICON;
use crate::literal::quantity_in;
use crate::lower::families::Selection;
use crate::lower::{Lowering, children_in, column_nodes, doubt, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn phones(&mut self, node: &Node) -> Lowered<()> {
        let mut columns = self.selection(node, Profile::any)?.columns;
        let is_country = |column: &Profile| !column.cells.concat().contains(char::is_numeric);
        // The grammar cannot tell the last of the phones from the column of countries.
        let named = (columns.len() > 1)
            .then(|| columns.pop_if(|last| is_country(last)))
            .flatten();
        let has_codes = (columns.iter().flat_map(|column| &column.cells))
            .all(|cell| cell.trim_start().starts_with('+'));
        let fixed = |said: &str| (Some(LEXICON.country(said).to_owned()), None);
        let (country, country_column) = match (node.child(Kind::Val), named) {
            (Some(leaf), _) => fixed(&leaf.text),
            (_, Some(column)) => (None, Some(column.name.clone())),
            _ if has_codes => (None, None),
            _ => {
                let own = self.linked_columns("country", Profile::is_text).into_iter();
                let own = own.map(|it| {
                    (
                        format!("That in {}", it.name),
                        (None, Some(it.name.clone())),
                    )
                });
                let usual = ["United Kingdom", "United States", "India", "Germany"];
                self.choose_or(
                    "Which country are the numbers without a code from?",
                    own.chain(usual.map(|name| (name.to_owned(), fixed(name)))),
                    |answer| Some(fixed(answer)),
                )?
            }
        };
        self.emit(Standardise {
            columns: Columns::named(columns.iter().map(|column| &column.name)),
            to: Standard::Phone,
            country,
            country_column,
        })
    }

    /// How a `countries` step is to write them.
    pub(in crate::lower) fn country_form(&mut self, node: &Node) -> Lowered<Standard> {
        let words = node.child(Kind::Val).map_or("name", |leaf| &leaf.text);
        let words = reins_intent::names::name_words(words);
        let says = |start: &str| words.iter().any(|word| word.starts_with(start));
        let mut lengths = words
            .iter()
            .filter_map(|word| quantity_in(word)?.number.try_into().ok());
        Ok(match lengths.find(|length: &u32| *length < 4) {
            Some(2) => Standard::CountryCode2,
            Some(3) => Standard::CountryCode3,
            _ if says("name") || says("full") => Standard::CountryName,
            _ => self.choose(
                "Which codes?",
                [
                    ("Two letters, such as DE", Standard::CountryCode2),
                    ("Three letters, such as DEU", Standard::CountryCode3),
                ],
            )?,
        })
    }

    pub(super) fn countries(&mut self, node: &Node) -> Lowered<()> {
        let mut name = self
            .column(&node.children[0], Profile::is_text)?
            .name
            .clone();
        let to = self.country_form(node)?;
        if node.has(Kind::AddAs) {
            let ending = if to == Standard::CountryName {
                "name"
            } else {
                "code"
            };
            let given = option(node, Kind::AddAs).map(|leaf| self.literal(leaf));
            let copy = self.new_column_name(&given.unwrap_or(format!("{name} {ending}")));
            self.prepare(CopyColumn {
                column: std::mem::replace(&mut name, copy.clone()),
                name: copy,
                ..Default::default()
            })?;
        }
        self.emit(Standardise {
            columns: Columns::named([name]),
            to,
            ..Default::default()
        })
    }

    pub(super) fn name_parts(&mut self, node: &Node) -> Lowered<()> {
        let column = self
            .column(&node.children[0], Profile::is_text)?
            .name
            .clone();
        self.emit(SplitName { column })
    }

    /// Numbers the rows that are one, and gives the name of the numbers' column.
    pub(super) fn same_person(&mut self, node: &Node) -> Lowered<String> {
        let columns = self.compared_columns(node)?.said;
        let given = node.child(Kind::Name).map(|leaf| self.literal(leaf));
        let name = self.new_column_name(given.as_deref().unwrap_or("person"));
        let by = match node.has(Kind::Either) {
            true => Sameness::AnyColumn,
            false => Sameness::Likeness,
        };
        self.emit(SamePerson {
            name: name.clone(),
            by,
            columns,
            ..Default::default()
        })?;
        Ok(name)
    }

    pub(super) fn merge_records(&mut self, node: &Node) -> Lowered<()> {
        let said = children_in(node, &["Survivor", "Key"]).next();
        let take = match said.map(|said| (said.kind, said)) {
            None => Preference::Commonest,
            Some((Kind::KeepFirst, _)) => Preference::First,
            Some((Kind::KeepFullest, _)) => Preference::Fullest,
            Some((Kind::Newest | Kind::Desc, key)) => Preference::Newest(
                self.column(&key.children[0], Profile::is_when)?
                    .name
                    .clone(),
            ),
            Some(_) => return Err(Failure::Misread),
        };
        let keys = self.compared_columns(node)?;
        let by = match &keys.columns[..] {
            _ if node.has(Kind::Fuzzy) || node.has(Kind::Either) || keys.is_sweeping() => {
                // Rows that are only alike lose values, so the person sees the steps first.
                self.doubt(if node.has(Kind::Either) {
                    1.0
                } else {
                    doubt::REAL
                });
                let numbers = self.same_person(node)?;
                self.step.scaffolding.push(numbers.clone());
                numbers
            }
            [key] => key.name.clone(),
            several => {
                let cells = || several.iter().map(|key| key.cell());
                let whole = Formula::all(cells().map(|cell| cell.then(Function::NotBlank, [])));
                let joined = Formula::value(" | ").then(Function::TextJoin, cells());
                self.add_scaffolding("record", whole.then(Function::If, [joined]))?
            }
        };
        self.emit(MergeRecords {
            by,
            take,
            ..Default::default()
        })
    }

    /// The columns in which rows must agree. A word for the rows themselves is none.
    pub(super) fn compared_columns(&mut self, node: &Node) -> Lowered<Selection> {
        let mut nodes = column_nodes(node);
        nodes.retain(|column| {
            let is_rows = column.kind == Kind::Col
                && self.names_rows(&column.text)
                && crate::link::columns(&column.text, &self.step.sheet).is_empty();
            column.kind != Kind::Unsaid && !is_rows
        });
        self.select(&nodes, Profile::any)
    }
}
