//! Text. Positions count letters from 1, and a blank stays blank.

use super::strings::{
    change_case, concat, find, format_text, join_texts, lower, pad, proper, repeat_text, slice,
    split_around, split_part, strip, substitute, to_lower, trim,
};
use super::{BOOLEAN, Body, Definition, Function, INTEGER, TEXT, at, integer_argument, on_text};
use crate::wording::{capitalised, without_accents};
use crate::{Order, Value};

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::Ampersand,
        name: "&",
        signature: "a:text b:text",
        gives: TEXT,
        about: "Joins two texts. A blank adds nothing.",
        example: r#""A-" & 7"#,
        body: Body::Row(concat),
    },
    Definition {
        function: Function::Concat,
        name: "CONCAT",
        signature: "text…",
        gives: TEXT,
        about: "Joins texts. A blank adds nothing.",
        example: r#"CONCAT("a", "", "c")"#,
        body: Body::Row(concat),
    },
    Definition {
        function: Function::TextJoin,
        name: "TEXTJOIN",
        signature: "separator:text text…",
        gives: TEXT,
        about: "Joins the texts that are not blank, with a separator between them.",
        example: r#"TEXTJOIN(", ", "a", "", "c")"#,
        body: Body::Row(|a| join_texts(a.iter().skip(1), at(a, 0))),
    },
    Definition {
        function: Function::Text,
        name: "TEXT",
        signature: "value pattern:text?",
        gives: TEXT,
        about: "A value as text: as it was typed, or in a pattern such as DD/MM/YYYY or #,##0.00.",
        example: r#"TEXT(1234.5, "$#,##0.00")"#,
        body: Body::Row(format_text),
    },
    Definition {
        function: Function::Len,
        name: "LEN",
        signature: "text",
        gives: INTEGER,
        about: "The number of characters.",
        example: r#"LEN("Zoë")"#,
        body: Body::Row(|a| on_text(a, |text| Value::count(text.chars().count()))),
    },
    Definition {
        function: Function::Upper,
        name: "UPPER",
        signature: "text",
        gives: TEXT,
        about: "In capitals.",
        example: r#"UPPER("Zoë")"#,
        body: Body::Text(|text, _, new| {
            Ok(change_case(
                text,
                str::make_ascii_uppercase,
                str::to_uppercase,
                new,
            ))
        }),
    },
    Definition {
        function: Function::Lower,
        name: "LOWER",
        signature: "text",
        gives: TEXT,
        about: "In small letters.",
        example: r#"LOWER("Zoë")"#,
        body: Body::Text(|text, _, new| Ok(to_lower(text, new))),
    },
    Definition {
        function: Function::Proper,
        name: "PROPER",
        signature: "text",
        gives: TEXT,
        about: "Each word with a capital.",
        example: r#"PROPER("o'neil's BAKE-shop")"#,
        body: Body::Text(|text, _, new| Ok(proper(text, new))),
    },
    Definition {
        function: Function::Title,
        name: "TITLE",
        signature: "text",
        gives: TEXT,
        about: "A capital after everything that is not a letter, as Python's title gives.",
        example: r#"TITLE("joe's 2nd")"#,
        body: Body::Text(|text, _, new| Ok(super::strings::title(text, new))),
    },
    Definition {
        function: Function::SentenceCase,
        name: "SENTENCECASE",
        signature: "text",
        gives: TEXT,
        about: "A capital, then small letters.",
        example: r#"SENTENCECASE("OUT of Stock")"#,
        body: Body::Row(|a| on_text(a, |text| Value::text(capitalised(&text.to_lowercase())))),
    },
    Definition {
        function: Function::Trim,
        name: "TRIM",
        signature: "text",
        gives: TEXT,
        about: "Without spaces at the ends, and with single spaces inside.",
        example: r#"TRIM(" a   b ")"#,
        body: Body::Text(|text, _, new| Ok(trim(text, new))),
    },
    Definition {
        function: Function::Strip,
        name: "STRIP",
        signature: "text characters:text?",
        gives: TEXT,
        about: "Without spaces, or without the given characters, at the ends.",
        example: r#"STRIP("--a-b-", "-")"#,
        body: Body::Text(|text, a, _| Ok(strip(text, a))),
    },
    Definition {
        function: Function::Unaccent,
        name: "UNACCENT",
        signature: "text",
        gives: TEXT,
        about: "Latin letters without their accents.",
        example: r#"UNACCENT("Zoë")"#,
        body: Body::Row(|a| on_text(a, |text| Value::text(without_accents(text)))),
    },
    Definition {
        function: Function::Left,
        name: "LEFT",
        signature: "text count:number?",
        gives: TEXT,
        about: "The first characters.",
        example: r#"LEFT("Reins", 2)"#,
        body: Body::Text(|text, a, _| Ok(slice(text, Some(0), integer_argument(a, 1, 1)))),
    },
    Definition {
        function: Function::Right,
        name: "RIGHT",
        signature: "text count:number?",
        gives: TEXT,
        about: "The last characters.",
        example: r#"RIGHT("Reins", 3)"#,
        body: Body::Text(|text, a, _| {
            let skip = |count: i64| (text.chars().count() as i64).saturating_sub(count);
            Ok(slice(
                text,
                integer_argument(a, 1, 1).map(skip),
                Some(i64::MAX),
            ))
        }),
    },
    Definition {
        function: Function::Mid,
        name: "MID",
        signature: "text start:number count:number?",
        gives: TEXT,
        about: "The characters from a position.",
        example: r#"MID("Reins", 2, 3)"#,
        body: Body::Text(|text, a, _| {
            let skip = integer_argument(a, 1, 1).map(|start| start.saturating_sub(1));
            Ok(slice(text, skip, integer_argument(a, 2, i64::MAX)))
        }),
    },
    Definition {
        function: Function::Find,
        name: "FIND",
        signature: "part:text text",
        gives: INTEGER,
        about: "The position of a part, or blank.",
        example: r#"FIND("@", "jo@x.org")"#,
        body: Body::Row(|a| Ok(find(&at(a, 1).as_text(), &at(a, 0).as_text()))),
    },
    Definition {
        function: Function::Search,
        name: "SEARCH",
        signature: "part:text text",
        gives: INTEGER,
        about: "The position of a part in any letter case, or blank.",
        example: r#"SEARCH("X", "jo@x.org")"#,
        body: Body::Row(|a| Ok(find(&lower(a, 1), &lower(a, 0)))),
    },
    Definition {
        function: Function::Contains,
        name: "CONTAINS",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text holds the part, in any letter case.",
        example: r#"CONTAINS("Follow-up", "follow")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).contains(lower(a, 1).as_str()))),
    },
    Definition {
        function: Function::Lacks,
        name: "LACKS",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text does not hold the part, in any letter case. A blank holds nothing.",
        example: r#"LACKS("", "x")"#,
        body: Body::Row(|a| Ok((!lower(a, 0).contains(lower(a, 1).as_str())).into())),
    },
    Definition {
        function: Function::StartsWith,
        name: "STARTSWITH",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text starts with the part, in any letter case.",
        example: r#"STARTSWITH("PO-12", "po")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).starts_with(lower(a, 1).as_str()))),
    },
    Definition {
        function: Function::EndsWith,
        name: "ENDSWITH",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text ends with the part, in any letter case.",
        example: r#"ENDSWITH("a.csv", ".CSV")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).ends_with(lower(a, 1).as_str()))),
    },
    Definition {
        function: Function::Substitute,
        name: "SUBSTITUTE",
        signature: "text old:text new:text",
        gives: TEXT,
        about: "With every occurrence of a part replaced.",
        example: r#"SUBSTITUTE("a-b-c", "-", "")"#,
        body: Body::Text(substitute),
    },
    Definition {
        function: Function::TextBefore,
        name: "TEXTBEFORE",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes before a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTBEFORE("a.b.c", ".", -1)"#,
        body: Body::Text(|text, a, _| Ok(split_around(text, a).unwrap_or_default().0)),
    },
    Definition {
        function: Function::TextAfter,
        name: "TEXTAFTER",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes after a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTAFTER("jo@x.org", "@")"#,
        body: Body::Text(|text, a, _| Ok(split_around(text, a).unwrap_or_default().1)),
    },
    Definition {
        function: Function::SplitPart,
        name: "SPLITPART",
        signature: "text separator:text piece:number",
        gives: TEXT,
        about: "One piece between separators. A negative number counts from the end.",
        example: r#"SPLITPART("a-b-c", "-", 2)"#,
        body: Body::Text(|text, a, _| Ok(split_part(text, a).unwrap_or_default())),
    },
    Definition {
        function: Function::Occurrences,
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
    Definition {
        function: Function::PadLeft,
        name: "PADLEFT",
        signature: "text width:number filler:text?",
        gives: TEXT,
        about: "Filled on the left to a width, with zeros unless another filler is given.",
        example: r#"PADLEFT("42", 5)"#,
        body: Body::Row(|a| pad(a, "0", true)),
    },
    Definition {
        function: Function::PadRight,
        name: "PADRIGHT",
        signature: "text width:number filler:text?",
        gives: TEXT,
        about: "Filled on the right to a width, with spaces unless another filler is given.",
        example: r#"PADRIGHT("ab", 4, ".")"#,
        body: Body::Row(|a| pad(a, " ", false)),
    },
    Definition {
        function: Function::Rept,
        name: "REPT",
        signature: "text times:number",
        gives: TEXT,
        about: "The text repeated.",
        example: r#"REPT("ab", 2)"#,
        body: Body::Row(|a| {
            repeat_text(&at(a, 0).as_text(), integer_argument(a, 1, 0).unwrap_or(0))
                .map(Value::text)
        }),
    },
    Definition {
        function: Function::Char,
        name: "CHAR",
        signature: "code:number",
        gives: TEXT,
        about: "The character with a Unicode number.",
        example: "CHAR(65)",
        body: Body::Row(|a| {
            Ok(integer_argument(a, 0, 0)
                .and_then(|code| char::from_u32(code.try_into().ok()?))
                .map(|c| Value::text(c.to_string()))
                .into())
        }),
    },
    Definition {
        function: Function::Code,
        name: "CODE",
        signature: "text",
        gives: INTEGER,
        about: "The Unicode number of the first character.",
        example: r#"CODE("A")"#,
        body: Body::Row(|a| on_text(a, |text| text.chars().next().map(|c| c as i64))),
    },
    Definition {
        function: Function::OrderKey,
        name: "ORDERKEY",
        signature: "text order:text",
        gives: TEXT,
        about: "A text that sorts by the alphabet as this one does in an order: natural, calendar, weekday, date, day_first, month_first, size, size_with_comma or unicode. Blank if it does not fit.",
        example: r#"ORDERKEY("Seat 7", "natural")"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                Some(Value::text(Order::named(&at(a, 1).as_text())?.key(text)?))
            })
        }),
    },
];
