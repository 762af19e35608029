//! Makes many requests of the corpus's few: joins them, adds asides, and varies names and typing.

use std::ops::Range;

use fastrand::Rng;

use super::FOLDER;
use super::corpus::{Block, Clause, ColumnSketch, parse_request};
use crate::names::{key, singular, value_key};
use crate::words::split_words;
use crate::{Kind, Names, Node};

/// Words that ask for nothing.
#[derive(serde::Deserialize)]
struct Asides {
    before: Vec<String>,
    after: Vec<String>,
    /// What stands between two requests. The second clause starts at the `|`.
    joints: Vec<String>,
}

/// A request with its clauses' trees, whose spans count from the request's start.
#[derive(Clone)]
pub struct Example {
    pub text: String,
    pub clauses: Vec<Node>,
    pub names: Names,
}

impl Example {
    pub fn new(block: &Block, clauses: &[Clause]) -> Example {
        let mut example = Example {
            text: String::new(),
            clauses: Vec::new(),
            names: block.names(),
        };
        clauses.iter().for_each(|clause| example.push(clause, " "));
        example
    }

    /// Reads one line of the corpus's notation.
    pub fn parse(line: &str) -> Result<Example, String> {
        Ok(Example::new(&Block::default(), &parse_request(line)?))
    }

    fn push(&mut self, clause: &Clause, space: &str) {
        self.text
            .push_str(if self.text.is_empty() { "" } else { space });
        let (mut tree, start) = (clause.tree.clone(), self.text.len());
        self.text.push_str(&clause.words);
        tree.span = start..self.text.len();
        for leaf in tree.leaves_mut() {
            leaf.span = leaf.span.start + start..leaf.span.end + start;
        }
        self.clauses.push(tree);
    }
}

impl Clause {
    /// Replaces words that are a whole leaf, or in none.
    fn splice(&mut self, old: Range<usize>, new: &str) {
        let overlaps = |leaf: &&mut Node| leaf.span.start < old.end && old.start < leaf.span.end;
        let mut leaves = self.tree.leaves_mut();
        if leaves.iter().any(|leaf| overlaps(leaf) && leaf.span != old) {
            return;
        }
        self.words.replace_range(old.clone(), new);
        let shift = |at: usize| at + new.len() - old.len();
        for leaf in &mut leaves {
            if leaf.span == old {
                leaf.span.end = shift(old.end);
            } else if leaf.span.start >= old.end {
                leaf.span = shift(leaf.span.start)..shift(leaf.span.end);
            }
        }
    }

    fn append(&mut self, words: &str) {
        self.splice(self.words.len()..self.words.len(), words);
    }

    fn drop_final_stop(&mut self) {
        let end = self.words.trim_end_matches(['.', '!', '?', ',', ' ']).len();
        self.splice(end..self.words.len(), "");
    }

    fn starts_with_leaf(&self) -> bool {
        self.tree
            .walk()
            .iter()
            .any(|node| node.kind.is_leaf() && node.span.start == 0)
    }

    fn lower_first_letter(&mut self) {
        if !self.starts_with_leaf() && self.words.is_char_boundary(1) {
            self.words[..1].make_ascii_lowercase();
        }
    }
}

pub struct Composer<'a> {
    random: Rng,
    asides: Asides,
    columns: Vec<&'a ColumnSketch>,
}

impl<'a> Composer<'a> {
    pub fn new(blocks: &[&'a Block], seed: u64) -> Composer<'a> {
        let asides = std::fs::read_to_string(format!("{FOLDER}/asides.toml"))
            .expect("the checkout has the asides");
        Composer {
            random: Rng::with_seed(seed),
            asides: toml::from_str(&asides).expect("the asides are valid"),
            columns: blocks.iter().flat_map(|block| block.columns()).collect(),
        }
    }

    fn happens(&mut self, chance: f32) -> bool {
        self.random.f32() < chance
    }

    /// Examples in which each request of the block stands once.
    pub fn compose(&mut self, block: &Block) -> Vec<Example> {
        let mut requests = block.requests.clone();
        self.random.shuffle(&mut requests);
        let mut examples = Vec::new();
        while let Some(mut clauses) = requests.pop() {
            let mut space = " ";
            while clauses.len() < 5 && self.happens(0.25) {
                let Some(next) = requests.pop() else { break };
                space = self.join(&mut clauses, next).unwrap_or(space);
            }
            self.add_asides(&mut clauses);
            let mut example = Example::new(block, &[]);
            let lowers = self.happens(0.05);
            // Whoever makes one slip makes many.
            let slips = if self.happens(0.08) { 0.25 } else { 0.01 };
            for clause in &mut clauses {
                self.rename(clause, block, &mut example.names);
                self.mistype(clause, slips, &mut example.names);
                if lowers {
                    clause.words.make_ascii_lowercase();
                }
                example.push(clause, space);
            }
            examples.push(example);
        }
        examples
    }

    /// Gives a line break, if the clauses are to stand on lines of their own.
    fn join(&mut self, clauses: &mut Vec<Clause>, mut next: Vec<Clause>) -> Option<&'static str> {
        let joint = self.random.choice(&self.asides.joints)?;
        let (end, start) = joint.split_once('|')?;
        let last = clauses.last_mut()?;
        last.drop_final_stop();
        last.append(end.trim_end());
        if !start.is_empty() || !end.starts_with(['.', '\n']) {
            next[0].lower_first_letter();
        }
        next[0].splice(0..0, start);
        clauses.extend(next);
        end.contains('\n').then_some("\n")
    }

    fn add_asides(&mut self, clauses: &mut [Clause]) {
        if self.happens(0.1) {
            let aside = self
                .random
                .choice(&self.asides.before)
                .expect("there are asides");
            if !aside.ends_with(['.', '!', '?']) {
                clauses[0].lower_first_letter();
            }
            clauses[0].splice(0..0, &format!("{aside} "));
        }
        if self.happens(0.12) {
            let clause = &mut clauses[self.random.usize(..clauses.len())];
            clause.drop_final_stop();
            clause.append(
                self.random
                    .choice(&self.asides.after)
                    .expect("there are asides"),
            );
        }
    }

    /// Gives some columns the names of others, so that the words around them must carry the meaning.
    fn rename(&mut self, clause: &mut Clause, block: &Block, names: &mut Names) {
        let bare = |name: &str| singular(&key(name));
        for column in block.columns() {
            let mentions =
                |leaf: &&Node| leaf.kind == Kind::Col && bare(&leaf.text) == bare(&column.name);
            let nodes = clause.tree.walk().into_iter();
            let mut spans: Vec<Range<usize>> = nodes
                .filter(mentions)
                .map(|leaf| leaf.span.clone())
                .collect();
            if spans.is_empty() || !self.happens(0.25) {
                continue;
            }
            let others =
                std::iter::repeat_with(|| self.columns[self.random.usize(..self.columns.len())]);
            let Some(other) = others.take(50).find(|other| other.holds == column.holds) else {
                continue;
            };
            // Some stay unknown, as a synonym or an absent column would be.
            if self.happens(0.85) {
                names.add_column(&other.name, other.holds);
            }
            let said = if self.happens(0.5) {
                other.name.replace('_', " ").to_lowercase()
            } else {
                other.name.clone()
            };
            spans.sort_by_key(|span| std::cmp::Reverse(span.start));
            spans.dedup();
            spans
                .into_iter()
                .for_each(|span| clause.splice(span, said.trim()));
        }
    }

    /// Makes a slip in a word now and then. Real tables also hold values that are everyday words.
    fn mistype(&mut self, clause: &mut Clause, slips: f32, names: &mut Names) {
        for word in split_words(&clause.words).into_iter().rev() {
            let mut letters: Vec<char> = clause.words[word.clone()].chars().collect();
            if self.happens(0.01) {
                names.add_value(value_key(&clause.words[word.clone()]));
            }
            if letters.len() > 3
                && letters.iter().all(char::is_ascii_alphabetic)
                && self.happens(slips)
            {
                let at = self.random.usize(1..letters.len() - 1);
                match self.random.u8(..6) {
                    0 | 1 => letters.swap(at, at + 1),
                    2 | 3 => drop(letters.remove(at)),
                    4 if "aeiou".contains(letters[at]) => {
                        letters[at] = ['a', 'e', 'i', 'o', 'u'][self.random.usize(..5)];
                    }
                    _ => letters.insert(at, letters[at]),
                }
                clause.splice(word, &String::from_iter(letters));
            }
        }
    }
}
