//! Tells from the syntax alone whether code could change or save a table. Code that cannot, such
//! as a print or a plot, is passed over.

use super::Interpreter;
use super::value::Val;
use crate::python::{Block, Expr, Stmt};

/// Methods and functions that change what they are given, write a file, or end the script.
const ACTING: &[&str] = &[
    "append",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "update",
    "clear",
    "sort",
    "reverse",
    "add",
    "discard",
    "setdefault",
    "shuffle",
    "put",
    "putmask",
    "place",
    "fill",
    "fill_diagonal",
    "copyto",
    "isetitem",
    "to_csv",
    "to_excel",
    "to_parquet",
    "to_json",
    "to_sql",
    "to_pickle",
    "to_feather",
    "to_stata",
    "savetxt",
    "dump",
    "write",
    "writelines",
    "write_text",
    "writerow",
    "writerows",
    "save",
    "exit",
    "quit",
    "exec",
    "setattr",
    "delattr",
    "globals",
    "locals",
    "vars",
    "system",
    "__setitem__",
    "__delitem__",
    "__import__",
    "getattr",
    "add_argument",
    "chdir",
];
/// Libraries that only show things.
const SHOWING: &[&str] = &[
    "matplotlib",
    "seaborn",
    "plotly",
    "IPython",
    "warnings",
    "logging",
    "pylab",
    "missingno",
    "pprint",
];
/// Libraries that change an argument only through a name in `ACTING`.
const KNOWN: &[&str] = &[
    "pandas",
    "numpy",
    "re",
    "math",
    "os",
    "sys",
    "pathlib",
    "datetime",
    "time",
    "json",
    "glob",
    "argparse",
    "collections",
    "string",
    "typing",
    "scipy",
    "sklearn",
    "statsmodels",
    "tqdm",
    "itertools",
    "functools",
    "unicodedata",
    "calendar",
    "statistics",
    "tabulate",
    "hashlib",
];
const DEEPEST: usize = 8;

impl Interpreter<'_> {
    fn library_of(&self, expr: &Expr) -> Option<String> {
        match self.variable(expr.root()?)? {
            Val::Named(path) => path.split('.').next().map(str::to_owned),
            _ => None,
        }
    }

    /// Whether it belongs to a library that only shows things, or sets pandas' display.
    pub(super) fn is_showing(&self, expr: &Expr) -> bool {
        let mut is_display = false;
        expr.walk(&mut |part| is_display |= matches!(part, Expr::Attribute(_, name) if name == "display" || name == "chained_assignment"));
        self.library_of(expr)
            .is_some_and(|it| SHOWING.contains(&it.as_str()) || it == "pandas" && is_display)
    }

    pub(super) fn is_pure(&self, expr: &Expr) -> bool {
        self.is_pure_within(expr, DEEPEST)
    }

    fn is_pure_within(&self, expr: &Expr, depth: usize) -> bool {
        let mut is_pure = true;
        expr.walk(&mut |part| {
            is_pure = is_pure
                && match part {
                    Expr::Other(_) => false,
                    Expr::Call(callee, arguments) => self.is_pure_call(callee, arguments),
                    Expr::Name(name) => match self.variable(name) {
                        Some(Val::Function(def, ..)) => {
                            depth > 0 && self.is_pure_body(&def.body, depth - 1)
                        }
                        Some(Val::Member(_, method)) => !ACTING.contains(&method.as_str()),
                        _ => true,
                    },
                    _ => true,
                };
        });
        is_pure
    }

    fn is_pure_call(&self, callee: &Expr, arguments: &[(Option<String>, Expr)]) -> bool {
        let is_in_place = |(name, value): &(Option<String>, Expr)| match name.as_deref() {
            Some("inplace" | "out") => !matches!(value, Expr::Bool(false)),
            _ => {
                matches!(value, Expr::Spread(_))
                    && matches!(callee, Expr::Attribute(_, name) if name != "format")
            }
        };
        let library = self.library_of(callee);
        let is_acting = match callee {
            Expr::Attribute(_, name) => ACTING.contains(&name.as_str()),
            Expr::Name(name) => {
                name == "eval"
                    || ACTING.contains(&name.as_str())
                    || matches!(self.variable(name), Some(Val::Unknown(_)))
            }
            _ => true,
        };
        self.is_showing(callee)
            || !is_acting
                && !arguments.iter().any(is_in_place)
                && library.is_none_or(|it| KNOWN.contains(&it.as_str()))
    }

    fn is_pure_body(&self, body: &Block, depth: usize) -> bool {
        let mut is_pure = true;
        for statement in body {
            statement.kind.walk(&mut |stmt| {
                let is_local =
                    |target: &&Expr| matches!(target, Expr::Name(_)) || self.is_showing(target);
                is_pure = is_pure
                    && !matches!(
                        stmt,
                        Stmt::Other(_)
                            | Stmt::Global(_)
                            | Stmt::Def(..)
                            | Stmt::Import(_)
                            | Stmt::Update(..)
                    )
                    && stmt.targets().iter().all(is_local)
                    && stmt
                        .expressions()
                        .iter()
                        .all(|expr| self.is_pure_within(expr, depth));
            });
        }
        is_pure
    }

    /// Whether the statement can do nothing but assign to its targets.
    pub(super) fn is_contained(&self, statement: &Stmt) -> bool {
        let mut is_contained = true;
        statement.walk(&mut |stmt| {
            let leaves = matches!(stmt, Stmt::Return(_) | Stmt::Break | Stmt::Continue);
            is_contained = is_contained
                && !leaves
                && !matches!(
                    stmt,
                    Stmt::Other(_) | Stmt::Def(..) | Stmt::Import(_) | Stmt::Global(_)
                )
                && stmt.expressions().iter().all(|expr| self.is_pure(expr));
        });
        is_contained
    }

    /// Whether it only prints, plots or tests.
    pub(super) fn is_idle(&self, statement: &Stmt) -> bool {
        let mut assigns = false;
        statement.walk(&mut |stmt| {
            assigns |= !matches!(stmt, Stmt::For(..))
                && stmt.targets().iter().any(|it| !self.is_showing(it));
            assigns |= matches!(stmt, Stmt::Raise);
        });
        !assigns && self.is_contained(statement)
    }
}
