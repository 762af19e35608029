//! Python as a small syntax tree, which holds only what the importer can give a meaning to.

mod literal;
mod parse;
mod source;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use parse::{parse_expression, parse_module};
pub(crate) use source::Source;

/// Lines of the source, counted from 0.
pub(crate) type Lines = Range<usize>;
pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) struct Statement {
    pub lines: Lines,
    pub kind: Stmt,
}

#[derive(Debug)]
pub(crate) enum Stmt {
    Expr(Expr),
    Assign(Vec<Expr>, Expr),
    /// Such as `x += 1`, with its operator.
    Update(Expr, String, Expr),
    Delete(Vec<Expr>),
    /// Each local name with the dotted path that it stands for.
    Import(Vec<(String, String)>),
    Def(String, Rc<Def>),
    Return(Expr),
    If(Expr, Block, Block),
    For(Expr, Expr, Block),
    Try(Try),
    /// Each item with the name that it is given.
    With(Vec<(Expr, Option<String>)>, Block),
    Assert(Expr),
    Global(Vec<String>),
    Raise,
    Continue,
    Break,
    Pass,
    /// Completes “Reins does not take over …”.
    Other(String),
}

#[derive(Debug)]
pub(crate) struct Try {
    pub body: Block,
    /// The kinds of error that each handler names; none stands for all.
    pub handlers: Vec<(Vec<String>, Block)>,
    pub otherwise: Block,
    pub finally: Block,
}

#[derive(Debug)]
pub(crate) struct Def {
    pub parameters: Vec<(String, Option<Expr>)>,
    pub body: Block,
    pub is_lambda: bool,
}

#[derive(Debug)]
pub(crate) enum Expr {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(String),
    /// The pieces of an f-string, each with its format.
    Format(Vec<(Expr, String)>),
    Name(String),
    Attribute(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<[Expr; 3]>),
    Call(Box<Expr>, Vec<(Option<String>, Expr)>),
    /// `*x` or `**x`.
    Spread(Box<Expr>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    /// Its items are pairs, or spreads.
    Dict(Vec<Expr>),
    Unary(String, Box<Expr>),
    /// Arithmetic, comparisons, `and` and `or`.
    Binary(String, Box<Expr>, Box<Expr>),
    /// A condition, and the values if it holds and if not.
    Choice(Box<[Expr; 3]>),
    Lambda(Rc<Def>),
    /// An item, and the `for` and `if` clauses; an `if` has no target.
    Comprehension(Box<Expr>, Vec<(Option<Expr>, Expr)>),
    /// Completes “Reins does not take over …”.
    Other(String),
}

impl Expr {
    /// Calls `visit` on this expression and on every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        let inner: Vec<&Expr> = match self {
            Expr::Format(parts) => parts.iter().map(|(part, _)| part).collect(),
            Expr::Attribute(a, _) | Expr::Spread(a) | Expr::Unary(_, a) => vec![a],
            Expr::Index(a, b) | Expr::Binary(_, a, b) => vec![a, b],
            Expr::Slice(parts) | Expr::Choice(parts) => parts.iter().collect(),
            Expr::Call(callee, arguments) => {
                let arguments = arguments.iter().map(|(_, argument)| argument);
                arguments.chain([&**callee]).collect()
            }
            Expr::List(items) | Expr::Tuple(items) | Expr::Set(items) | Expr::Dict(items) => {
                items.iter().collect()
            }
            Expr::Lambda(def) => def.body.iter().flat_map(|s| s.kind.expressions()).collect(),
            Expr::Comprehension(item, clauses) => clauses
                .iter()
                .map(|(_, source)| source)
                .chain([&**item])
                .collect(),
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|expr| expr.walk(visit));
    }

    /// The variable at the start of a chain such as `df.loc[0].name`.
    pub fn root(&self) -> Option<&str> {
        match self {
            Expr::Name(name) => Some(name),
            Expr::Attribute(inner, _) | Expr::Index(inner, _) | Expr::Call(inner, _) => {
                inner.root()
            }
            _ => None,
        }
    }

    /// The targets that unpacking into this one assigns to.
    pub fn targets(&self) -> Vec<&Expr> {
        match self {
            Expr::Tuple(items) | Expr::List(items) => {
                items.iter().flat_map(Expr::targets).collect()
            }
            other => vec![other],
        }
    }
}

impl Stmt {
    /// Those that it evaluates itself, outside its blocks and targets.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Stmt::Expr(e) | Stmt::Assign(_, e) | Stmt::Update(_, _, e) | Stmt::Return(e) => vec![e],
            Stmt::If(e, ..) | Stmt::For(_, e, _) | Stmt::Assert(e) => vec![e],
            Stmt::With(items, _) => items.iter().map(|(item, _)| item).collect(),
            _ => Vec::new(),
        }
    }

    /// What it assigns to, outside its blocks.
    pub fn targets(&self) -> Vec<&Expr> {
        match self {
            Stmt::Assign(all, _) | Stmt::Delete(all) => {
                all.iter().flat_map(Expr::targets).collect()
            }
            Stmt::Update(target, ..) | Stmt::For(target, ..) => target.targets(),
            _ => Vec::new(),
        }
    }

    /// Calls `visit` on this statement and on those in its blocks, but not in its functions.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Stmt)) {
        visit(self);
        let blocks: Vec<&Block> = match self {
            Stmt::If(_, then, otherwise) => vec![then, otherwise],
            Stmt::For(.., body) | Stmt::With(_, body) => vec![body],
            Stmt::Try(it) => {
                let handlers = it.handlers.iter().map(|(_, block)| block);
                handlers
                    .chain([&it.body, &it.otherwise, &it.finally])
                    .collect()
            }
            _ => Vec::new(),
        };
        blocks
            .into_iter()
            .flatten()
            .for_each(|s| s.kind.walk(visit));
    }
}
