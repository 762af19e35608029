//! Names for new columns that the request did not name.

use reins_intent::{Kind, Node};

use crate::link;
use crate::lower::Lowering;

impl Lowering<'_> {
    pub(in crate::lower) fn name_for(&self, node: &Node) -> String {
        let names = node
            .walk()
            .into_iter()
            .filter(|inner| inner.kind == Kind::Col)
            .filter_map(|leaf| {
                Some(
                    link::columns(&leaf.text, &self.step.sheet)
                        .first()?
                        .1
                        .name
                        .clone(),
                )
            });
        let names: Vec<String> = names.collect();
        let column = names
            .first()
            .cloned()
            .or_else(|| Some(self.step.subject.as_ref()?.name.clone()))
            .unwrap_or_default();
        let said = node
            .children
            .iter()
            .skip(1)
            .find(|child| child.kind == Kind::Val)
            .map(|leaf| leaf.text.to_lowercase());
        let name = match node.kind {
            Kind::Rounded | Kind::Formatted if !node.children[0].children.is_empty() => {
                self.name_for(&node.children[0])
            }
            Kind::Col | Kind::It | Kind::Unsaid => format!("{column} copy"),
            Kind::DatePart
                if said
                    .as_ref()
                    .is_some_and(|said| said.contains("day") && said.contains("week")) =>
            {
                "weekday".to_owned()
            }
            Kind::DatePart | Kind::Found => said.unwrap_or_default(),
            Kind::Elapsed => said.unwrap_or_else(|| "days".to_owned()),
            Kind::InUnit => format!("{column} in {}", said.unwrap_or_default()),
            Kind::Joined => names.join("_"),
            Kind::Sum | Kind::Plus if node.children.len() > 1 || names.len() > 1 => {
                "total".to_owned()
            }
            Kind::Sum => format!("total {column}"),
            Kind::Mean => format!("average {column}"),
            Kind::Min => format!("lowest {column}"),
            Kind::Max => format!("highest {column}"),
            Kind::Count => "count".to_owned(),
            Kind::Distinct => format!("count of {column}"),
            Kind::Formula | Kind::Times | Kind::Val | Kind::EmptyCell => "result".to_owned(),
            Kind::Minus => "difference".to_owned(),
            Kind::Over => "ratio".to_owned(),
            Kind::If => "label".to_owned(),
            Kind::Bands => format!("{column} band"),
            Kind::Percent
            | Kind::PercentChange
            | Kind::Share
            | Kind::Flag
            | Kind::Rank
            | Kind::RowNumber
            | Kind::Today => node.kind.name().replace('_', " "),
            kind => format!("{} {column}", kind.name().replace('_', " ")),
        };
        Some(name.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or("result")
            .to_owned()
    }
}
