//! From tree-sitter's tree of Python to ours.

use std::rc::Rc;

use tree_sitter::{Node, Parser, Tree};

use super::literal::{number, unescape};
use super::{Block, Def, Expr, Lines, Statement, Stmt, Try};

/// Everything after the parser recurses, so deeper code is refused.
const DEEPEST: usize = 200;

/// The statements, or the first line that is not Python.
pub(crate) fn parse_module(code: &str) -> Result<Block, Lines> {
    let tree = parse_tree(code).ok_or(0..1)?;
    let mut open = vec![(tree.root_node(), 0)];
    while let Some((node, depth)) = open.pop() {
        if node.is_error() || node.is_missing() || depth > DEEPEST {
            let line = node.start_position().row;
            return Err(line..line + 1);
        }
        let children: Vec<Node> = node.children(&mut node.walk()).collect();
        open.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
    }
    Ok(Reader(code).block(Some(tree.root_node())))
}

/// One expression, such as the text of a `query`.
pub(crate) fn parse_expression(code: &str) -> Option<Expr> {
    let mut block = parse_module(&format!("({code}\n)")).ok()?;
    match block.pop()?.kind {
        Stmt::Expr(expr) if block.is_empty() => Some(expr),
        _ => None,
    }
}

fn parse_tree(code: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_python::LANGUAGE.into())
        .ok()?;
    parser.parse(code, None)
}

fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    let mut all: Vec<Node> = node.named_children(&mut node.walk()).collect();
    all.retain(|child| !child.is_extra());
    all
}

fn fields<'a>(node: Node<'a>, name: &str) -> Vec<Node<'a>> {
    node.children_by_field_name(name, &mut node.walk())
        .collect()
}

fn lines(node: Node) -> Lines {
    node.start_position().row..node.end_position().row + 1
}

fn other(node: Node) -> String {
    format!("this kind of code ({})", node.kind().replace('_', " "))
}

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn text(&self, node: Node) -> String {
        self.0[node.byte_range()].to_owned()
    }

    fn word(&self, node: Node, field: &str) -> String {
        node.child_by_field_name(field)
            .map(|child| self.text(child))
            .unwrap_or_default()
    }

    fn field(&self, node: Node, field: &str) -> Expr {
        node.child_by_field_name(field)
            .map_or(Expr::None, |child| self.expr(child))
    }

    fn boxed(&self, node: Node, field: &str) -> Box<Expr> {
        Box::new(self.field(node, field))
    }

    fn all(&self, node: Node) -> Vec<Expr> {
        parts(node)
            .into_iter()
            .map(|part| self.expr(part))
            .collect()
    }

    fn first(&self, node: Node) -> Expr {
        parts(node)
            .first()
            .map_or(Expr::None, |part| self.expr(*part))
    }

    fn block(&self, node: Option<Node>) -> Block {
        let statement = |node| Statement {
            lines: lines(node),
            kind: self.statement(node),
        };
        node.map(parts)
            .unwrap_or_default()
            .into_iter()
            .map(statement)
            .collect()
    }

    fn body(&self, node: Node) -> Block {
        self.block(parts(node).into_iter().find(|part| part.kind() == "block"))
    }

    fn statement(&self, node: Node) -> Stmt {
        match node.kind() {
            "expression_statement" => match parts(node).as_slice() {
                [only] => self.simple_statement(*only),
                _ => Stmt::Expr(Expr::Tuple(self.all(node))),
            },
            // Any name could then mean something else.
            "import_from_statement"
                if parts(node).iter().any(|it| it.kind() == "wildcard_import") =>
            {
                Stmt::Other("import *".to_owned())
            }
            "import_statement" | "import_from_statement" => self.import(node),
            "future_import_statement" | "pass_statement" => Stmt::Pass,
            "function_definition" => match self.def(node, self.body(node)) {
                Some(def) => Stmt::Def(self.word(node, "name"), def),
                None => Stmt::Other("a function with *args or **kwargs".to_owned()),
            },
            "return_statement" => Stmt::Return(self.first(node)),
            "if_statement" => self.branches(node, &fields(node, "alternative")),
            "for_statement" if node.child_by_field_name("alternative").is_none() => Stmt::For(
                self.field(node, "left"),
                self.field(node, "right"),
                self.body(node),
            ),
            "try_statement" => Stmt::Try(self.attempt(node)),
            "with_statement" => {
                let items = parts(parts(node)[0]).into_iter();
                let item = |item: Node| match parts(item)[0] {
                    named if named.kind() == "as_pattern" => {
                        (self.first(named), Some(self.word(named, "alias")))
                    }
                    plain => (self.expr(plain), None),
                };
                Stmt::With(items.map(item).collect(), self.body(node))
            }
            "delete_statement" => Stmt::Delete(self.all(node)),
            "assert_statement" => Stmt::Assert(self.first(node)),
            "global_statement" => Stmt::Global(parts(node).iter().map(|n| self.text(*n)).collect()),
            "raise_statement" => Stmt::Raise,
            "continue_statement" => Stmt::Continue,
            "break_statement" => Stmt::Break,
            "while_statement" => Stmt::Other("a while loop".to_owned()),
            _ => Stmt::Other(other(node)),
        }
    }

    fn simple_statement(&self, mut node: Node) -> Stmt {
        if node.kind() == "augmented_assignment" {
            let operator = self.word(node, "operator").replace('=', "");
            return Stmt::Update(
                self.field(node, "left"),
                operator,
                self.field(node, "right"),
            );
        }
        let mut targets = Vec::new();
        while node.kind() == "assignment" {
            targets.push(self.field(node, "left"));
            match node.child_by_field_name("right") {
                Some(right) => node = right,
                None => return Stmt::Pass,
            }
        }
        match targets.is_empty() {
            true => Stmt::Expr(self.expr(node)),
            false => Stmt::Assign(targets, self.expr(node)),
        }
    }

    fn import(&self, node: Node) -> Stmt {
        let from = self.word(node, "module_name");
        let path = |name: &str| format!("{from}.{name}").trim_start_matches('.').to_owned();
        let binding = |name: Node| match name.kind() {
            "aliased_import" => (self.word(name, "alias"), path(&self.word(name, "name"))),
            _ => {
                let first = self
                    .text(name)
                    .split('.')
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                (first.clone(), path(&first))
            }
        };
        Stmt::Import(fields(node, "name").into_iter().map(binding).collect())
    }

    fn branches(&self, node: Node, others: &[Node]) -> Stmt {
        let otherwise = match others {
            [] => Vec::new(),
            [last] if last.kind() == "else_clause" => self.body(*last),
            _ if others.len() > DEEPEST => return Stmt::Other("so many branches".to_owned()),
            [next, rest @ ..] => vec![Statement {
                lines: lines(*next),
                kind: self.branches(*next, rest),
            }],
        };
        Stmt::If(self.field(node, "condition"), self.body(node), otherwise)
    }

    fn attempt(&self, node: Node) -> Try {
        let clauses =
            |kind: &'static str| parts(node).into_iter().filter(move |n| n.kind() == kind);
        let handler = |clause: Node| {
            let mut named = parts(clause)[0];
            if named.kind() == "as_pattern" {
                named = parts(named)[0];
            }
            let kinds = if named.kind() == "block" {
                String::new()
            } else {
                self.text(named)
            };
            let kinds = kinds
                .split(|c: char| !c.is_alphanumeric())
                .filter(|kind| !kind.is_empty());
            (kinds.map(str::to_owned).collect(), self.body(clause))
        };
        Try {
            body: self.body(node),
            handlers: clauses("except_clause").map(handler).collect(),
            otherwise: clauses("else_clause").flat_map(|n| self.body(n)).collect(),
            finally: clauses("finally_clause")
                .flat_map(|n| self.body(n))
                .collect(),
        }
    }

    fn def(&self, node: Node, body: Block) -> Option<Rc<Def>> {
        let parameter = |node: Node| match node.kind() {
            "identifier" => Some((self.text(node), None)),
            "typed_parameter" if parts(node)[0].kind() == "identifier" => {
                Some((self.text(parts(node)[0]), None))
            }
            "default_parameter" | "typed_default_parameter" => {
                Some((self.word(node, "name"), Some(self.field(node, "value"))))
            }
            _ => None,
        };
        let all = node
            .child_by_field_name("parameters")
            .map(parts)
            .unwrap_or_default();
        let named = all
            .into_iter()
            .filter(|node| !node.kind().ends_with("separator"));
        let parameters = named.map(parameter).collect::<Option<_>>()?;
        Some(Rc::new(Def {
            parameters,
            body,
            is_lambda: node.kind() == "lambda",
        }))
    }

    fn expr(&self, node: Node) -> Expr {
        match node.kind() {
            "identifier" => Expr::Name(self.text(node)),
            "none" => Expr::None,
            "true" | "false" => Expr::Bool(node.kind() == "true"),
            "integer" | "float" => number(&self.text(node), node.kind() == "float"),
            "string" => self.string(&[node]),
            "concatenated_string" => self.string(&parts(node)),
            "parenthesized_expression" => self.first(node),
            "attribute" => {
                Expr::Attribute(self.boxed(node, "object"), self.word(node, "attribute"))
            }
            "subscript" => self.subscript(node),
            "slice" => self.slice(node),
            "call" => self.call(node),
            "list_splat" | "dictionary_splat" => Expr::Spread(Box::new(self.first(node))),
            "list" | "list_pattern" => Expr::List(self.all(node)),
            "tuple" | "tuple_pattern" | "pattern_list" | "expression_list" | "pair" => {
                Expr::Tuple(self.all(node))
            }
            "set" => Expr::Set(self.all(node)),
            "dictionary" => Expr::Dict(self.all(node)),
            "not_operator" => Expr::Unary("not".to_owned(), self.boxed(node, "argument")),
            "unary_operator" => {
                Expr::Unary(self.word(node, "operator"), self.boxed(node, "argument"))
            }
            "binary_operator" | "boolean_operator" => Expr::Binary(
                self.word(node, "operator"),
                self.boxed(node, "left"),
                self.boxed(node, "right"),
            ),
            "comparison_operator" if parts(node).len() < DEEPEST => self.comparison(node),
            "conditional_expression" => {
                let part = |at: usize| self.expr(parts(node)[at]);
                Expr::Choice(Box::new([part(1), part(0), part(2)]))
            }
            "lambda" => {
                let kind = Stmt::Return(self.field(node, "body"));
                let def = self.def(
                    node,
                    vec![Statement {
                        lines: lines(node),
                        kind,
                    }],
                );
                def.map_or_else(|| Expr::Other(other(node)), Expr::Lambda)
            }
            "list_comprehension" | "generator_expression" => self.comprehension(node),
            "set_comprehension" => {
                Expr::Set(vec![Expr::Spread(Box::new(self.comprehension(node)))])
            }
            "dictionary_comprehension" => {
                Expr::Dict(vec![Expr::Spread(Box::new(self.comprehension(node)))])
            }
            _ => Expr::Other(other(node)),
        }
    }

    fn subscript(&self, node: Node) -> Expr {
        let mut keys: Vec<Expr> = fields(node, "subscript")
            .into_iter()
            .map(|n| self.expr(n))
            .collect();
        let key = if keys.len() == 1 {
            keys.remove(0)
        } else {
            Expr::Tuple(keys)
        };
        Expr::Index(self.boxed(node, "value"), Box::new(key))
    }

    fn slice(&self, node: Node) -> Expr {
        let (mut bounds, mut at) = ([Expr::None, Expr::None, Expr::None], 0);
        for child in node
            .children(&mut node.walk())
            .filter(|child| !child.is_extra())
        {
            match child.kind() {
                ":" => at += 1,
                _ => bounds[at.min(2)] = self.expr(child),
            }
        }
        Expr::Slice(Box::new(bounds))
    }

    fn call(&self, node: Node) -> Expr {
        let argument = |node: Node| match node.kind() {
            "keyword_argument" => (Some(self.word(node, "name")), self.field(node, "value")),
            _ => (None, self.expr(node)),
        };
        let arguments = match node.child_by_field_name("arguments") {
            Some(list) if list.kind() == "argument_list" => parts(list),
            only => only.into_iter().collect(),
        };
        Expr::Call(
            self.boxed(node, "function"),
            arguments.into_iter().map(argument).collect(),
        )
    }

    /// `a < b < c` is `a < b and b < c`.
    fn comparison(&self, node: Node) -> Expr {
        let operands = parts(node);
        let pair = |(operator, sides): (Node, &[Node])| {
            let [left, right] = [0, 1].map(|side| Box::new(self.expr(sides[side])));
            Expr::Binary(operator.kind().to_owned(), left, right)
        };
        let mut operators = fields(node, "operators");
        // `not in` and `is not` come as two tokens of one kind.
        operators
            .dedup_by(|next, last| self.0[last.end_byte()..next.start_byte()].trim().is_empty());
        let pairs = operators.into_iter().zip(operands.windows(2)).map(pair);
        let both = |left, right| Expr::Binary("and".to_owned(), Box::new(left), Box::new(right));
        pairs
            .reduce(both)
            .unwrap_or_else(|| Expr::Other(other(node)))
    }

    fn comprehension(&self, node: Node) -> Expr {
        let clause = |node: Node| match node.kind() {
            "for_in_clause" => (Some(self.field(node, "left")), self.field(node, "right")),
            _ => (None, self.first(node)),
        };
        let clauses = parts(node).into_iter().skip(1).map(clause).collect();
        Expr::Comprehension(self.boxed(node, "body"), clauses)
    }

    fn string(&self, strings: &[Node]) -> Expr {
        let pieces: Option<Vec<_>> = strings.iter().map(|node| self.pieces(*node)).collect();
        let Some(pieces) = pieces else {
            return Expr::Other("this kind of string".to_owned());
        };
        let pieces: Vec<(Expr, String)> = pieces.into_iter().flatten().collect();
        let plain = pieces.iter().map(|piece| match piece {
            (Expr::Str(text), format) if format.is_empty() => Some(text.as_str()),
            _ => None,
        });
        plain
            .collect::<Option<String>>()
            .map_or_else(|| Expr::Format(pieces), Expr::Str)
    }

    fn pieces(&self, node: Node) -> Option<Vec<(Expr, String)>> {
        let all = parts(node);
        let (open, close) = (all.first()?, all.last()?);
        let prefix = self.text(*open).to_lowercase();
        let quote = prefix.trim_start_matches(char::is_alphabetic).len();
        let literal = |text: &str| {
            let text = match prefix.contains('f') {
                true => text.replace("{{", "{").replace("}}", "}"),
                false => text.to_owned(),
            };
            let text = if prefix.contains('r') {
                text
            } else {
                unescape(&text)?
            };
            Some((Expr::Str(text), String::new())).filter(|_| !prefix.contains('b'))
        };
        let (mut pieces, mut start) = (Vec::new(), open.end_byte());
        for field in all.iter().filter(|part| part.kind() == "interpolation") {
            pieces.push(literal(&self.0[start..field.start_byte()])?);
            let is_plain = |part: Node| !matches!(part.kind(), "=" | "type_conversion");
            let format = self.word(*field, "format_specifier");
            pieces.push(match field.children(&mut field.walk()).all(is_plain) {
                true => (
                    self.field(*field, "expression"),
                    format.chars().skip(1).collect(),
                ),
                // No format of Python's starts so, and evaluating it is refused.
                false => (self.field(*field, "expression"), "!r".to_owned()),
            });
            start = field.end_byte();
        }
        pieces.push(literal(self.0.get(start..close.end_byte() - quote)?)?);
        Some(pieces)
    }
}
