//! Functions that look at other rows. Each is computed into a column first, because no target
//! lets them nest, and SQL does not let them stand in a filter.

use reins_script::formula::Body;
use reins_script::plan::Scope;
use reins_script::{Formula, Function, Problem, SortKey, Type};

use crate::dialect::{Expression, Translation};
use crate::frame::{Frame, FrameColumn};
use crate::rewrite::apply_rule;
use crate::writer::Writer;

/// The mixing of `SHUFFLE`, with `a` the number so far and `b` the seed.
const MIX: &str = "MOD(MOD(a * a, 2147483647) * 48271 + a + MOD(b, 2147483647) + 11, 2147483647)";

/// A scope as code, and the calls that have been computed in it.
pub(crate) struct WindowScope<'a> {
    scope: &'a Scope,
    written: Option<(String, String)>,
    known: Vec<(Formula, String)>,
}

/// Takes a summary and its type, and gives the formula that stands for it.
pub(crate) type Collect<'c> =
    &'c mut dyn FnMut(&mut Writer<'_>, &mut Frame, Expression) -> Result<Formula, Problem>;

impl<'a> WindowScope<'a> {
    pub fn new(scope: &'a Scope) -> WindowScope<'a> {
        WindowScope {
            scope,
            written: None,
            known: Vec::new(),
        }
    }
}

impl Writer<'_> {
    /// Any formula's value on every row.
    pub fn value(&mut self, frame: &mut Frame, formula: &Formula, scope: &Scope) -> Translation {
        let formula = self.hoist(frame, formula, &mut WindowScope::new(scope), None)?;
        self.expression(frame, &formula)
    }

    /// The formula with each call over rows replaced by a column. With `collect`, the outermost
    /// summaries go to it instead, as the values of a grouping.
    pub fn hoist(
        &mut self,
        frame: &mut Frame,
        formula: &Formula,
        over: &mut WindowScope<'_>,
        mut collect: Option<Collect<'_>>,
    ) -> Result<Formula, Problem> {
        let (formula, _) = frame.resolve(formula)?;
        let Formula::Call(function, arguments) = &formula else {
            return Ok(formula);
        };
        if !formula.spans_rows() {
            let mut hoisted = Vec::new();
            for argument in arguments {
                hoisted.push(
                    self.hoist(
                        frame,
                        argument,
                        over,
                        collect
                            .as_mut()
                            .map(|collect| &mut **collect as Collect<'_>),
                    )?,
                );
            }
            return Ok(Formula::Call(*function, hoisted));
        }
        if let Some((_, name)) = over
            .known
            .iter()
            .find(|(known, _)| *known == formula)
            .filter(|_| collect.is_none())
        {
            return Ok(Formula::column(name));
        }
        let arguments: Vec<Formula> = arguments
            .iter()
            .map(|argument| self.hoist(frame, argument, over, None))
            .collect::<Result<_, _>>()?;
        if let Some(simpler) = self.simplify_over_rows(frame, *function, &arguments, over)? {
            return self.hoist(frame, &simpler, over, collect);
        }
        let call = Formula::Call(*function, arguments);
        let is_whole = !matches!(function.body(), Body::Window(_))
            && over.scope.per.is_empty()
            && self.dialect.has("add.whole");
        let value = self.across_rows(frame, &call, over, collect.is_some() || is_whole)?;
        if let Some(collect) = collect {
            return collect(self, frame, value);
        }
        let name = self.scratch_name(frame, &function.name().to_lowercase());
        let held = FrameColumn::computed(&name, value.kind);
        self.emit(
            if is_whole { "add.whole" } else { "add" },
            frame,
            &[self.name(&name), value, self.text(&name)],
            &[],
        )?;
        frame.set(held);
        over.known.push((formula.clone(), name.clone()));
        Ok(Formula::column(name))
    }

    fn simplify_over_rows(
        &mut self,
        frame: &mut Frame,
        function: Function,
        arguments: &[Formula],
        over: &WindowScope<'_>,
    ) -> Result<Option<Formula>, Problem> {
        let first = arguments.first().cloned().unwrap_or_default();
        let with_first = Scope {
            per: [over.scope.per.as_slice(), std::slice::from_ref(&first)].concat(),
            order: over.scope.order.clone(),
        };
        let mut column = |writer: &mut Self, rule: &str, scope: &Scope| {
            let value = writer.value(frame, &apply_rule(rule, arguments)?, scope)?;
            Ok::<_, Problem>([
                first.clone(),
                Formula::column(writer.scratch(frame, "rank", value)?),
                arguments.get(1).cloned().unwrap_or_default(),
            ])
        };
        Ok(Some(match function {
            Function::Mode => apply_rule(
                "FIRST(IF(b = MAX(b), a))",
                &column(self, "COUNT(a)", &with_first)?,
            )?,
            Function::JoinUnique => apply_rule(
                "JOINALL(IF(b = 1, a), c)",
                &column(self, "ROW()", &with_first)?,
            )?,
            Function::Min | Function::Max if frame.kind(&first)? == Some(Type::Text) => apply_rule(
                &format!("FIRST(IF(RANK(a, {}) = 1, a))", function == Function::Min),
                arguments,
            )?,
            Function::Only => {
                self.stop(
                    frame,
                    &apply_rule("COUNT(a) > 1", arguments)?,
                    over.scope,
                    "Several rows give a value for one cell of the result.",
                )?;
                first.then(Function::First, [])
            }
            Function::Shuffle => {
                let mut mixed = Formula::call(Function::Row, []);
                let mut order = Vec::new();
                for _ in 0..3 {
                    let value = self.value(
                        frame,
                        &apply_rule(MIX, &[mixed, first.clone()])?,
                        over.scope,
                    )?;
                    order = vec![SortKey::new(self.scratch(frame, "mixed", value)?, false)];
                    mixed = Formula::column(&order[0].column);
                }
                let position = self.value(
                    frame,
                    &Formula::call(Function::Row, []),
                    &Scope {
                        per: over.scope.per.clone(),
                        order,
                    },
                )?;
                Formula::column(self.scratch(frame, "drawn", position)?)
            }
            _ => return self.shared_rule(function, arguments),
        }))
    }

    /// The scope's groups and its order, as the templates take them.
    fn scope_code(
        &mut self,
        frame: &mut Frame,
        over: &mut WindowScope<'_>,
    ) -> Result<(String, String), Problem> {
        if let Some(written) = &over.written {
            return Ok(written.clone());
        }
        let keys: Vec<Expression> = over
            .scope
            .per
            .iter()
            .map(|key| self.value(frame, key, &Scope::default()))
            .collect::<Result<_, _>>()?;
        let per =
            self.dialect
                .fill(if keys.is_empty() { "per.none" } else { "per" }, &keys, &[])?;
        let order = if over.scope.order.is_empty() {
            if self.dialect.has("row") {
                self.dialect.word("row")
            } else {
                self.call(frame, "column", &[self.name("_row")], None)?
                    .column
            }
        } else {
            let (keys, name) = (
                self.sort_keys(frame, &over.scope.order)?,
                self.scratch_name(frame, "order"),
            );
            self.emit(
                "position",
                frame,
                &[vec![self.name(&name)], keys].concat(),
                &[('n', &self.dialect.text(&name))],
            )?;
            frame.set(FrameColumn::computed(&name, Some(Type::Integer)));
            self.reference(frame, &name)?.column
        };
        Ok(over.written.insert((per, order)).clone())
    }

    fn across_rows(
        &mut self,
        frame: &mut Frame,
        call: &Formula,
        over: &mut WindowScope<'_>,
        grouping: bool,
    ) -> Translation {
        let Formula::Call(function, arguments) = call else {
            return self.expression(frame, call);
        };
        let (per, order) = self.scope_code(frame, over)?;
        let mut arguments = arguments.clone();
        if matches!(function, Function::Rank | Function::DenseRank) {
            arguments[0] = self.sortable(frame, &arguments[0])?;
        }
        let direction = self.direction(arguments.get(1) != Some(&Formula::value(true)));
        let values: Vec<Expression> = arguments
            .iter()
            .map(|argument| self.text_argument(frame, argument))
            .collect::<Result<_, _>>()?;
        let ending = self.dialect.fill(
            if grouping { "over.group" } else { "over" },
            &[],
            &[('p', &per)],
        )?;
        let letters = [
            ('t', frame.name.as_str()),
            ('p', &per),
            ('r', &order),
            ('o', &ending),
            ('d', &direction),
        ];
        let made = Expression {
            column: self.dialect.fill(function.name(), &values, &letters)?,
            bare: None,
            kind: frame.kind(call)?,
        };
        if *function == Function::JoinAll {
            self.call(frame, "or_blank", &[made], Some(Type::Text))
        } else {
            Ok(made)
        }
    }
}
