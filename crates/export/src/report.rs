//! A run as one self-contained HTML page, for a colleague or an auditor.

use std::fmt::Write;

use itertools::Itertools;
use reins_checks::examine;
use reins_execution::Run;
use reins_script::Script;
use reins_script::sentence::PartKind;
use reins_script::wording::counted;
use reins_table::{Table, Tables};

const STYLE: &str = include_str!("../targets/report.css");

/// A file that the run started from, with the hash that identifies it.
pub struct Source {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

/// Everything that the page tells of one run.
pub struct Report<'a> {
    pub title: &'a str,
    pub made_at: &'a str,
    pub sources: &'a [Source],
    /// What was found in reading them.
    pub notices: &'a [String],
    pub script: &'a Script,
    pub start: &'a Tables,
    pub run: &'a Run,
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Every cell is escaped here, and nothing else writes a value into the page.
fn section<const N: usize>(
    page: &mut String,
    title: &str,
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) {
    let row = |tag: &str, cells: &[String]| {
        format!(
            "<tr>{}</tr>",
            cells
                .iter()
                .map(|cell| format!("<{tag}>{}</{tag}>", escape_html(cell)))
                .join("")
        )
    };
    let rows = rows.into_iter().map(|cells| row("td", &cells)).join("\n");
    if !rows.is_empty() {
        let _ = writeln!(
            page,
            "<h2>{title}</h2>\n<table>\n{}\n{rows}\n</table>",
            row("th", &headings.map(str::to_owned))
        );
    }
}

fn size(table: &Table) -> String {
    format!(
        "{}, {}",
        counted(table.height(), "row"),
        counted(table.width(), "column")
    )
}

impl Report<'_> {
    /// The original data that the page will hold, besides the names of files, tables and columns.
    pub fn quoted(&self) -> Vec<String> {
        let sentences = self
            .script
            .steps
            .iter()
            .map(|step| step.sentence())
            .chain(self.script.checks.iter().map(|check| check.sentence()));
        let quotes = |part: &reins_script::sentence::Part| {
            matches!(part.kind, PartKind::Text | PartKind::Formula)
        };
        let notes = self
            .run
            .steps
            .iter()
            .flat_map(|step| &step.effects)
            .flat_map(|effect| effect.notes.iter().cloned());
        sentences
            .flat_map(|sentence| sentence.parts)
            .filter(quotes)
            .map(|part| part.text)
            .chain(notes)
            .chain(
                self.notices
                    .iter()
                    .filter(|notice| notice.contains('“'))
                    .cloned(),
            )
            .unique()
            .collect()
    }

    /// The whole page. Its checks are evaluated here.
    pub fn html(&self) -> String {
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
            <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
            <meta name=\"viewport\" content=\"width=device-width\">\n<title>{0}</title>\n<style>\n{STYLE}</style>\n\
            <h1>{0}</h1>\n<p>Made by Reins {1} at {2}.</p>\n",
            escape_html(self.title),
            env!("CARGO_PKG_VERSION"),
            escape_html(self.made_at)
        );
        let source = |source: &Source| {
            [
                source.name.clone(),
                counted(source.bytes as usize, "byte"),
                source.sha256.clone(),
            ]
        };
        section(
            &mut page,
            "Inputs",
            ["File", "Size", "SHA-256"],
            self.sources.iter().map(source),
        );
        let notices = self.notices.iter().map(|notice| [notice.clone()]);
        section(&mut page, "Found in reading", ["Note"], notices);
        section(&mut page, "Steps", ["", "Step", "Effect"], self.steps());
        let findings = examine(self.script, self.start, self.run, None)
            .into_iter()
            .filter(|finding| !finding.off);
        let checks = findings.map(|finding| {
            let counts = finding
                .stages
                .last()
                .map(|stage| format!("{} of {}", stage.failing, counted(stage.seen, "row")));
            [
                finding.status.word().to_owned(),
                finding.sentence.text,
                counts.unwrap_or_default(),
                finding
                    .step
                    .map(|step| step.to_string())
                    .unwrap_or_default(),
            ]
        });
        section(
            &mut page,
            "Checks",
            ["Result", "Check", "Broken by", "From step"],
            checks,
        );
        section(
            &mut page,
            "Where each table came from",
            ["Table", "Made from", "Size"],
            self.provenance(),
        );
        page + "</html>\n"
    }

    fn steps(&self) -> impl Iterator<Item = [String; 3]> {
        self.script
            .steps
            .iter()
            .zip(&self.run.steps)
            .enumerate()
            .map(|(index, (step, done))| {
                let effects = done.effects.iter().map(|effect| {
                    format!(
                        "{}: {}. {}",
                        effect.table,
                        effect.summary(),
                        effect.notes.join(" ")
                    )
                });
                let effect = effects
                    .chain(
                        done.deleted
                            .iter()
                            .map(|table| format!("{table} is deleted.")),
                    )
                    .join("\n");
                let idle = if step.off {
                    "Switched off."
                } else {
                    "Its condition did not hold."
                };
                [
                    (index + 1).to_string(),
                    step.sentence().text,
                    if effect.is_empty() {
                        idle.to_owned()
                    } else {
                        effect
                    },
                ]
            })
    }

    fn provenance(&self) -> Vec<[String; 3]> {
        let mut rows: Vec<[String; 3]> = self
            .start
            .iter()
            .map(|(name, table)| [name.to_owned(), "an input".to_owned(), size(table)])
            .collect();
        let mut last_written = std::collections::HashMap::new();
        for (index, done) in self.run.steps.iter().enumerate() {
            let label = |name: &str| {
                last_written
                    .get(name)
                    .map_or(name.to_owned(), |step| format!("{name} after step {step}"))
            };
            for (name, table) in done.written.iter() {
                // A step on several tables makes each from its own earlier version.
                let is_own = done.written.len() > 1 && done.read.get(name).is_some();
                let sources = done
                    .read
                    .names()
                    .filter(|read| !is_own || *read == name || done.written.get(read).is_none());
                rows.push([
                    format!("{name} after step {}", index + 1),
                    sources.map(label).join(", "),
                    size(table),
                ]);
            }
            last_written.extend(done.written.names().map(|name| (name, index + 1)));
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text_and_cells_stay_out() {
        let start: Tables = [(
            "t",
            Table::from_rows(&["<script>"], &[["secret"], ["<img>"]]),
        )]
        .into_iter()
        .collect();
        let script = Script::parse("Remove the rows of t where [<script>] is \"<img>\"").unwrap();
        let run = reins_execution::run(&script, &start).unwrap();
        let sources = [Source {
            name: "<b>.csv".into(),
            bytes: 1200,
            sha256: "ab12".into(),
        }];
        let report = Report {
            notices: &[],
            title: "</title>",
            made_at: "noon",
            sources: &sources,
            script: &script,
            start: &start,
            run: &run,
        };
        let page = report.html();
        for shown in [
            "[&lt;script&gt;]",
            "&lt;b&gt;.csv",
            "1,200 bytes",
            "ab12",
            "removes 1 of 2 rows",
            "t after step 1",
        ] {
            assert!(page.contains(shown), "{shown}");
        }
        for absent in ["<script", "<img", "<b>", "secret"] {
            assert!(!page.contains(absent), "{absent}");
        }
        assert_eq!(report.quoted(), ["[<script>] is \"<img>\""]);
    }
}
