//! Text. Positions count letters from 1, and a blank stays blank.

use super::letters::{
    around, concat, find, formatted, joined, lower, lowered, pad, proper, recased, repeated, slice,
    split_part, strip, substitute, trim,
};
use super::{BOOLEAN, Body, Function, INTEGER, TEXT, at, on_text, whole};
use crate::Value;
use crate::wording::{capitalised, without_accents};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "&",
        signature: "a:text b:text",
        gives: TEXT,
        about: "Joins two texts. A blank adds nothing.",
        example: r#""A-" & 7"#,
        body: Body::Row(concat),
    },
    Function {
        name: "CONCAT",
        signature: "text…",
        gives: TEXT,
        about: "Joins texts. A blank adds nothing.",
        example: r#"CONCAT("a", "", "c")"#,
        body: Body::Row(concat),
    },
    Function {
        name: "TEXTJOIN",
        signature: "separator:text text…",
        gives: TEXT,
        about: "Joins the texts that are not blank, with a separator between them.",
        example: r#"TEXTJOIN(", ", "a", "", "c")"#,
        body: Body::Row(|a| joined(a.iter().skip(1), at(a, 0))),
    },
    Function {
        name: "TEXT",
        signature: "value pattern:text?",
        gives: TEXT,
        about: "A value as text: as it was typed, or in a pattern such as DD/MM/YYYY or #,##0.00.",
        example: r#"TEXT(1234.5, "$#,##0.00")"#,
        body: Body::Row(formatted),
    },
    Function {
        name: "LEN",
        signature: "text",
        gives: INTEGER,
        about: "The number of characters.",
        example: r#"LEN("Zoë")"#,
        body: Body::Row(|a| on_text(a, |text| Value::count(text.chars().count()))),
    },
    Function {
        name: "UPPER",
        signature: "text",
        gives: TEXT,
        about: "In capitals.",
        example: r#"UPPER("Zoë")"#,
        body: Body::Text(|text, _, new| {
            Ok(recased(
                text,
                str::make_ascii_uppercase,
                str::to_uppercase,
                new,
            ))
        }),
    },
    Function {
        name: "LOWER",
        signature: "text",
        gives: TEXT,
        about: "In small letters.",
        example: r#"LOWER("Zoë")"#,
        body: Body::Text(|text, _, new| Ok(lowered(text, new))),
    },
    Function {
        name: "PROPER",
        signature: "text",
        gives: TEXT,
        about: "Each word with a capital.",
        example: r#"PROPER("o'neil's BAKE-shop")"#,
        body: Body::Text(|text, _, new| Ok(proper(text, new))),
    },
    Function {
        name: "SENTENCECASE",
        signature: "text",
        gives: TEXT,
        about: "A capital, then small letters.",
        example: r#"SENTENCECASE("OUT of Stock")"#,
        body: Body::Row(|a| on_text(a, |text| Value::text(capitalised(&text.to_lowercase())))),
    },
    Function {
        name: "TRIM",
        signature: "text",
        gives: TEXT,
        about: "Without spaces at the ends, and with single spaces inside.",
        example: r#"TRIM(" a   b ")"#,
        body: Body::Text(|text, _, new| Ok(trim(text, new))),
    },
    Function {
        name: "STRIP",
        signature: "text characters:text?",
        gives: TEXT,
        about: "Without spaces, or without the given characters, at the ends.",
        example: r#"STRIP("--a-b-", "-")"#,
        body: Body::Text(|text, a, _| Ok(strip(text, a))),
    },
    Function {
        name: "UNACCENT",
        signature: "text",
        gives: TEXT,
        about: "Latin letters without their accents.",
        example: r#"UNACCENT("Zoë")"#,
        body: Body::Row(|a| on_text(a, |text| Value::text(without_accents(text)))),
    },
    Function {
        name: "LEFT",
        signature: "text count:number?",
        gives: TEXT,
        about: "The first characters.",
        example: r#"LEFT("Reins", 2)"#,
        body: Body::Text(|text, a, _| Ok(slice(text, Some(0), whole(a, 1, 1)))),
    },
    Function {
        name: "RIGHT",
        signature: "text count:number?",
        gives: TEXT,
        about: "The last characters.",
        example: r#"RIGHT("Reins", 3)"#,
        body: Body::Text(|text, a, _| {
            let skip = |count: i64| (text.chars().count() as i64).saturating_sub(count);
            Ok(slice(text, whole(a, 1, 1).map(skip), Some(i64::MAX)))
        }),
    },
    Function {
        name: "MID",
        signature: "text start:number count:number?",
        gives: TEXT,
        about: "The characters from a position.",
        example: r#"MID("Reins", 2, 3)"#,
        body: Body::Text(|text, a, _| {
            let skip = whole(a, 1, 1).map(|start| start.saturating_sub(1));
            Ok(slice(text, skip, whole(a, 2, i64::MAX)))
        }),
    },
    Function {
        name: "FIND",
        signature: "part:text text",
        gives: INTEGER,
        about: "The position of a part, or blank.",
        example: r#"FIND("@", "jo@x.org")"#,
        body: Body::Row(|a| Ok(find(&at(a, 1).as_text(), &at(a, 0).as_text()))),
    },
    Function {
        name: "SEARCH",
        signature: "part:text text",
        gives: INTEGER,
        about: "The position of a part in any letter case, or blank.",
        example: r#"SEARCH("X", "jo@x.org")"#,
        body: Body::Row(|a| Ok(find(&lower(a, 1), &lower(a, 0)))),
    },
    Function {
        name: "CONTAINS",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text holds the part, in any letter case.",
        example: r#"CONTAINS("Follow-up", "follow")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).contains(lower(a, 1).as_str()))),
    },
    Function {
        name: "LACKS",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text does not hold the part, in any letter case. A blank holds nothing.",
        example: r#"LACKS("", "x")"#,
        body: Body::Row(|a| Ok((!lower(a, 0).contains(lower(a, 1).as_str())).into())),
    },
    Function {
        name: "STARTSWITH",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text starts with the part, in any letter case.",
        example: r#"STARTSWITH("PO-12", "po")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).starts_with(lower(a, 1).as_str()))),
    },
    Function {
        name: "ENDSWITH",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text ends with the part, in any letter case.",
        example: r#"ENDSWITH("a.csv", ".CSV")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).ends_with(lower(a, 1).as_str()))),
    },
    Function {
        name: "SUBSTITUTE",
        signature: "text old:text new:text",
        gives: TEXT,
        about: "With every occurrence of a part replaced.",
        example: r#"SUBSTITUTE("a-b-c", "-", "")"#,
        body: Body::Text(substitute),
    },
    Function {
        name: "TEXTBEFORE",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes before a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTBEFORE("a.b.c", ".", -1)"#,
        body: Body::Text(|text, a, _| Ok(around(text, a).unwrap_or_default().0)),
    },
    Function {
        name: "TEXTAFTER",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes after a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTAFTER("jo@x.org", "@")"#,
        body: Body::Text(|text, a, _| Ok(around(text, a).unwrap_or_default().1)),
    },
    Function {
        name: "SPLITPART",
        signature: "text separator:text piece:number",
        gives: TEXT,
        about: "One piece between separators. A negative number counts from the end.",
        example: r#"SPLITPART("a-b-c", "-", 2)"#,
        body: Body::Text(|text, a, _| Ok(split_part(text, a).unwrap_or_default())),
    },
    Function {
        name: "OCCURRENCES",
        signature: "text part:text",
        gives: INTEGER,
        about: "How often the part occurs.",
        example: r#"OCCURRENCES("a-b-c", "-")"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                (!at(a, 1).is_blank())
                    .then(|| Value::count(text.matches(&*at(a, 1).as_text()).count()))
            })
        }),
    },
    Function {
        name: "PADLEFT",
        signature: "text width:number filler:text?",
        gives: TEXT,
        about: "Filled on the left to a width, with zeros unless another filler is given.",
        example: r#"PADLEFT("42", 5)"#,
        body: Body::Row(|a| pad(a, "0", true)),
    },
    Function {
        name: "PADRIGHT",
        signature: "text width:number filler:text?",
        gives: TEXT,
        about: "Filled on the right to a width, with spaces unless another filler is given.",
        example: r#"PADRIGHT("ab", 4, ".")"#,
        body: Body::Row(|a| pad(a, " ", false)),
    },
    Function {
        name: "REPT",
        signature: "text times:number",
        gives: TEXT,
        about: "The text repeated.",
        example: r#"REPT("ab", 2)"#,
        body: Body::Row(|a| {
            repeated(&at(a, 0).as_text(), whole(a, 1, 0).unwrap_or(0)).map(Value::text)
        }),
    },
    Function {
        name: "CHAR",
        signature: "code:number",
        gives: TEXT,
        about: "The character with a Unicode number.",
        example: "CHAR(65)",
        body: Body::Row(|a| {
            Ok(whole(a, 0, 0)
                .and_then(|code| char::from_u32(code.try_into().ok()?))
                .map(|c| Value::text(c.to_string()))
                .into())
        }),
    },
    Function {
        name: "CODE",
        signature: "text",
        gives: INTEGER,
        about: "The Unicode number of the first character.",
        example: r#"CODE("A")"#,
        body: Body::Row(|a| on_text(a, |text| text.chars().next().map(|c| c as i64))),
    },
];
