//! Which children a node may have next. The corpus is checked against this, and the decoder is
//! held to it, so every tree that reaches the reader is well typed.

use std::sync::LazyLock;

use crate::kinds::{INCLUDES, KINDS, Kind, SHARED};

/// A place for children of some kinds.
#[derive(Debug)]
pub(crate) struct Slot {
    pub kinds: Vec<Kind>,
    pub required: bool,
    pub repeats: bool,
}

static NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| KINDS.iter().map(|entry| snake_case(entry.1)).collect());

static SLOTS: LazyLock<Vec<Vec<Slot>>> = LazyLock::new(|| {
    let slots = |&(_, _, class, signature): &(Kind, &str, &str, &str)| {
        let shared = if class == "Step" { SHARED } else { "" };
        let own = signature.split_whitespace();
        own.chain(shared.split_whitespace())
            .map(parse_slot)
            .collect()
    };
    KINDS.iter().map(slots).collect()
});

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (at, letter) in name.char_indices() {
        if at > 0 && letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

fn parse_slot(slot: &str) -> Slot {
    Slot {
        kinds: members(slot.trim_end_matches(['?', '*', '+'])),
        required: !slot.ends_with(['?', '*']),
        repeats: slot.ends_with(['*', '+']),
    }
}

fn members(names: &str) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for name in names.split('|') {
        let before = kinds.len();
        kinds.extend(Kind::all().filter(|kind| kind.name() == name || kind.class() == name));
        let included = INCLUDES.iter().filter(|(class, _)| *class == name);
        kinds.extend(included.flat_map(|(_, others)| members(others)));
        assert!(kinds.len() > before, "no kind or class is called {name}");
    }
    kinds.sort();
    kinds.dedup();
    kinds
}

impl Kind {
    pub fn all() -> impl Iterator<Item = Kind> {
        KINDS.iter().map(|entry| entry.0)
    }

    /// Its name in the corpus.
    pub fn name(self) -> &'static str {
        &NAMES[self as usize]
    }

    /// The group that it is listed under, such as `Step` or `Test`.
    pub fn class(self) -> &'static str {
        KINDS[self as usize].2
    }

    /// Whether it stands for some words of the request, and has no children.
    pub fn is_leaf(self) -> bool {
        matches!(self, Kind::Col | Kind::Val | Kind::Table | Kind::Name)
    }

    pub(crate) fn signature(self) -> &'static str {
        KINDS[self as usize].3
    }

    pub(crate) fn slots(self) -> &'static [Slot] {
        &SLOTS[self as usize]
    }
}

/// A node whose children are being listed, in the order of its slots.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor {
    pub kind: Kind,
    slot: usize,
    filled: bool,
}

impl Cursor {
    pub fn new(kind: Kind) -> Cursor {
        Cursor {
            kind,
            slot: 0,
            filled: false,
        }
    }

    /// The slots that the next child may take: up to the first that must still be filled.
    fn open_slots(self) -> impl Iterator<Item = (usize, &'static Slot)> {
        let slots = self.kind.slots().iter().enumerate().skip(self.slot);
        slots
            .filter(move |(at, slot)| slot.repeats || !self.has_filled(*at))
            .scan(false, move |blocked, (at, slot)| {
                let open = !*blocked;
                *blocked |= slot.required && !self.has_filled(at);
                open.then_some((at, slot))
            })
    }

    fn has_filled(self, slot: usize) -> bool {
        slot == self.slot && self.filled
    }

    pub fn next_kinds(self) -> impl Iterator<Item = Kind> {
        self.open_slots()
            .flat_map(|(_, slot)| slot.kinds.iter().copied())
    }

    pub fn may_close(self) -> bool {
        self.open_slots()
            .all(|(at, slot)| !slot.required || self.has_filled(at))
    }

    /// The cursor after a child, if the child is allowed.
    pub fn after(self, child: Kind) -> Option<Cursor> {
        let (slot, _) = self
            .open_slots()
            .find(|(_, slot)| slot.kinds.contains(&child))?;
        Some(Cursor {
            slot,
            filled: true,
            ..self
        })
    }
}
