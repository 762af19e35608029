//! A whole script as cells of code: its inputs, its steps, its checks and its result.

use reins_script::check::{OtherTable, at_start};
use reins_script::plan::Scope;
use reins_script::spelling::Zones;
use reins_script::{
    Catalog, Check, Code, Formula, Guard, Problem, Script, Seen, Spelling, Step, Type, Unit, Write,
};

use crate::Target;
use crate::dialect::{Cell, Dialect, refusal};
use crate::frame::{Frame, FrameColumn};
use crate::writer::{Outcome, Writer};

const TOTALS: &str = "Stop at a new row of totals, which the steps would count with the rest.";

struct Program<'a> {
    script: &'a Script,
    writer: Writer<'a>,
    catalog: Catalog,
    cells: Vec<Cell>,
    /// The tables written so far, the last one last.
    written: Vec<String>,
}

pub(crate) fn write_cells(script: &Script, dialect: &Dialect) -> Result<Vec<Cell>, Problem> {
    let mut program = Program {
        script,
        writer: Writer::new(dialect),
        catalog: Catalog::default(),
        cells: Vec::new(),
        written: Vec::new(),
    };
    let target = match dialect.target {
        Target::Pandas | Target::Notebook => "pandas",
        Target::Duckdb => "DuckDB",
        Target::Pyspark => "PySpark",
    };
    let explained = |what: &str, problem: Problem| match problem.code {
        Code::Unsupported => refusal(format!(
            "{what} cannot be exported to {target}: {}.",
            problem.message
        )),
        _ => problem,
    };
    program
        .load()
        .map_err(|problem| explained("The script", problem))?;
    for (index, step) in script
        .steps
        .iter()
        .enumerate()
        .filter(|(_, step)| !step.off)
    {
        let what = format!("“{}”", step.action.definition().title);
        program
            .step(index, step)
            .map_err(|problem| explained(&what, problem).at_step(index + 1))?;
    }
    let checks: Vec<&Check> = script.checks.iter().filter(|check| !check.off).collect();
    for (index, check) in checks.iter().enumerate() {
        program.check(check, index == 0).map_err(|problem| {
            explained(&format!("The check “{}”", check.sentence().text), problem)
        })?;
    }
    program.finish(!checks.is_empty())?;
    if !program.writer.combines_rows {
        program.cells.retain(|cell| cell.title != TOTALS);
    }
    Ok(program.cells)
}

impl<'a> Program<'a> {
    fn close(&mut self, title: String) {
        self.writer.scratch.clear();
        self.cells.push(Cell {
            title,
            code: std::mem::take(&mut self.writer.code),
        });
    }

    fn store(&mut self, table: &str, frame: Frame) -> Outcome {
        self.writer.check_names(&frame)?;
        self.catalog.set(table, frame.schema());
        self.writer.tables.insert(table.to_owned(), frame);
        Ok(())
    }

    fn load(&mut self) -> Outcome {
        let knows_inputs = self
            .script
            .inputs
            .iter()
            .any(|input| !input.columns.is_empty());
        if !knows_inputs
            && self
                .script
                .steps
                .first()
                .is_some_and(|step| !step.tables.is_empty())
        {
            return Err(refusal(
                "it does not say what its tables hold. Save it again with reins run --save",
            ));
        }
        for (position, input) in self.script.inputs.iter().enumerate() {
            let frame = Frame {
                name: self.writer.variable(&input.table),
                columns: input.columns.iter().map(FrameColumn::from_input).collect(),
                scratch: Vec::new(),
            };
            self.writer.load(input, position, &frame)?;
            let original = Some(OtherTable::AtStart(&input.table));
            let is_needed = |check: &Check| check.rule.other_table() == original;
            if self.script.checks.iter().any(is_needed) {
                let name = self.writer.variable(&format!("{}_at_start", input.table));
                let copy = self.writer.copy(&frame, name)?;
                self.store(&at_start(&input.table), copy)?;
            }
            self.store(&input.table, frame)?;
        }
        self.close("Read the tables.".to_owned());
        for input in &self.script.inputs {
            self.writer.stop_at_totals(input)?;
        }
        if !self.writer.code.is_empty() {
            self.close(TOTALS.to_owned());
        }
        Ok(())
    }

    fn step(&mut self, index: usize, step: &Step) -> Outcome {
        match self
            .script
            .seen_at(index)
            .find_map(|seen| seen.plain_steps.as_ref())
        {
            Some(steps) => steps
                .iter()
                .try_for_each(|plain| self.write_step(index, plain)),
            None => self.write_step(index, step),
        }
    }

    fn write_step(&mut self, index: usize, step: &Step) -> Outcome {
        let lowered = step.lower(&self.catalog, &self.script.lists)?;
        let seen: Vec<&'a Seen> = self.script.seen_at(index).collect();
        if self.writer.dialect.has("progress") {
            self.writer.emit(
                "progress",
                &Frame::default(),
                &[(index + 1).to_string().into()],
                &[],
            )?;
        }
        // Every write reads the tables as they were before the step.
        let mut made: Vec<(String, Frame)> = Vec::new();
        let shares_tables = lowered.writes.len() > 1
            && (step.when.is_some()
                || step.tables_read().len() > step.tables.len()
                || step.tables.len() < lowered.writes.len());
        for (guard, write) in &lowered.writes {
            let (Write::Table { name, .. }
            | Write::Delete(name)
            | Write::Divide { family: name, .. }) = write;
            let entry = seen
                .iter()
                .find(|seen| seen.table == *name || matches!(write, Write::Divide { .. }));
            if let Some(guard) = guard {
                self.expect(guard, entry.is_some())?;
            }
            self.writer.seen = entry.and_then(|seen| seen.columns.as_deref());
            match write {
                _ if guard.is_some() && entry.is_none() => {}
                Write::Delete(name) => {
                    self.catalog.remove(name);
                    self.written.retain(|written| written != name);
                }
                Write::Table { name, plan } => {
                    let in_place = self
                        .writer
                        .tables
                        .get(name)
                        .filter(|_| plan.from.as_ref() == Some(name) && !shares_tables);
                    let variable = in_place
                        .map(|frame| frame.name.clone())
                        .unwrap_or_else(|| self.writer.variable(name));
                    made.push((name.clone(), self.writer.result(plan, variable)?));
                }
                Write::Divide {
                    family,
                    plan,
                    column,
                } => {
                    let parts = self.writer.divide(
                        plan,
                        column,
                        family,
                        seen.iter().map(|seen| seen.table.as_str()),
                    )?;
                    self.catalog
                        .set_family(family, parts.iter().map(|(name, _)| name.clone()).collect());
                    made.extend(parts);
                }
            }
        }
        if let Some(family) = &lowered.family {
            self.catalog
                .set_family(family, made.iter().map(|(name, _)| name.clone()).collect());
        }
        for (name, frame) in made {
            self.store(&name, frame)?;
            self.written.push(name);
        }
        self.close(format!("{}. {}", index + 1, step.sentence().text));
        Ok(())
    }

    /// The rest of the code is written for one outcome of the condition, so it must be that one.
    fn expect(&mut self, guard: &Guard, held: bool) -> Outcome {
        let mut frame = self.writer.side(&guard.0)?;
        let holds = Formula::all(frame.names().into_iter().map(Formula::Column));
        let message = format!(
            "This step's condition was {held} when the code was exported, and is not now. Export the script again with these files."
        );
        self.writer.stop(
            &mut frame,
            &if held { holds.fails() } else { holds },
            &Scope::default(),
            &message,
        )
    }

    fn check(&mut self, check: &Check, is_first: bool) -> Outcome {
        if is_first {
            self.writer
                .emit("checks.start", &Frame::default(), &[], &[])?;
        }
        let sentence = check.sentence().text;
        let Some(plan) = check.lower(&self.catalog)? else {
            self.close(format!("Only Reins itself can check: {sentence}"));
            return Ok(());
        };
        self.writer.seen = None;
        let offenders = self.writer.side(&plan)?;
        let arguments = [
            self.writer.text(&sentence),
            self.writer.text(if check.warn { "warn" } else { "fail" }),
        ];
        self.writer.emit("check", &offenders, &arguments, &[])?;
        self.close(format!("Check: {sentence}"));
        Ok(())
    }

    /// The variable of the result with values in the place of text, for a target that writes Parquet.
    fn typed_copy(&mut self, result: &Frame) -> Result<String, Problem> {
        if !self.writer.dialect.has("as.date") {
            return Ok(String::new());
        }
        let name = self.writer.variable("typed");
        let mut frame = self.writer.copy(result, name)?;
        for held in result.columns.iter().filter(|held| held.kind != Type::Text) {
            // Spark has no type for times of day, and a value would lose its unit or offset.
            let is_marked = |own: Spelling| own.unit.is_some() || own.zones == Some(Zones::Offsets);
            if held.kind == Type::Time
                || held.spelling.is_some_and(is_marked)
                || held.unit.is_some_and(Unit::is_written)
            {
                self.writer.as_text(&mut frame, &held.name, |_| true)?;
                continue;
            }
            let mut value = self.writer.read(&mut frame, &held.name)?;
            if held.kind == Type::Date {
                value = self
                    .writer
                    .call(&frame, "as.date", &[value], Some(Type::Date))?;
            }
            self.writer.assign(
                &mut frame,
                FrameColumn::computed(&held.name, Some(held.kind)),
                value,
            )?;
        }
        self.writer.drop_scratch(&mut frame)?;
        Ok(frame.name)
    }

    fn finish(&mut self, checked: bool) -> Outcome {
        let last = self
            .written
            .last()
            .or(self.script.inputs.last().map(|input| &input.table));
        let last = last.and_then(|name| self.writer.tables.get(name)).cloned();
        let mut frame = last.ok_or_else(|| {
            Problem::new(
                Code::BadScript,
                "The script has no table to export. Add a step first.",
            )
        })?;
        let typed = self.typed_copy(&frame)?;
        for name in frame.names() {
            self.writer.as_text(&mut frame, &name, |spelling| {
                spelling.decimal_mark.is_none()
            })?;
        }
        self.writer.drop_scratch(&mut frame)?;
        let endings = [
            ("checks.end", checked),
            ("end", true),
            ("end.checked", checked),
        ];
        for (key, _) in endings
            .into_iter()
            .filter(|(key, wanted)| *wanted && self.writer.dialect.has(key))
        {
            self.writer.emit(key, &frame, &[], &[('u', &typed)])?;
        }
        self.close("The result.".to_owned());
        Ok(())
    }
}
