//! A month's sales, and the ordinary ways in which next month's files differ.

use fastrand::Rng;
use reins_formats::write::{self, OutputFormat, WriteOptions};
use reins_table::Table;

pub const SHOPS: [&str; 4] = ["Ashby", "Brill", "Café Nord", "Dorn"];
const NAMES: [&str; 5] = ["id", "day", "shop", "status", "amount"];

#[derive(Clone, PartialEq)]
pub struct Sale {
    pub id: u32,
    pub month: u32,
    pub day: u32,
    pub shop: &'static str,
    pub is_paid: bool,
    pub cents: i64,
}

/// The last sale is there twice, and some day shows that days come first.
pub fn sales(rng: &mut Rng, month: u32) -> Vec<Sale> {
    let mut sales: Vec<Sale> = (0..rng.u32(24..40))
        .map(|n| Sale {
            id: month * 1000 + n,
            month,
            day: if n == 0 { 25 } else { rng.u32(1..29) },
            shop: SHOPS[n as usize % SHOPS.len()],
            is_paid: n < 8 || rng.bool(),
            cents: rng.i64(100..90_000),
        })
        .collect();
    sales.push(sales[sales.len() - 1].clone());
    sales
}

pub fn money(cents: i64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

type Rows = Vec<Vec<String>>;

fn rows(sales: &[Sale]) -> Rows {
    let row = |sale: &Sale| {
        vec![
            format!("S{}", sale.id),
            format!("{:02}/{:02}/2024", sale.day, sale.month),
            sale.shop.to_owned(),
            if sale.is_paid { "paid" } else { "open" }.to_owned(),
            money(sale.cents).replace('.', ","),
        ]
    };
    [NAMES.map(String::from).to_vec()]
        .into_iter()
        .chain(sales.iter().map(row))
        .collect()
}

fn text(rows: &Rows) -> String {
    rows.iter().map(|row| row.join(";") + "\n").collect()
}

pub fn file(sales: &[Sale]) -> String {
    text(&rows(sales))
}

fn workbook(sheets: &[(&str, &[Sale])], sign: &str) -> Vec<u8> {
    let table = |sales: &[Sale]| {
        let mut rows = rows(sales);
        rows.iter_mut()
            .for_each(|row| row[4] = sign.to_owned() + &row[4].replace(',', "."));
        Table::from_rows(&NAMES, &rows[1..])
    };
    let tables: Vec<(&str, Table)> = sheets
        .iter()
        .map(|(name, sales)| (*name, table(sales)))
        .collect();
    let tables: Vec<(&str, &Table)> = tables.iter().map(|(name, table)| (*name, table)).collect();
    let options = WriteOptions {
        format: OutputFormat::XLSX,
        ..WriteOptions::default()
    };
    let mut bytes = Vec::new();
    write::to(&mut bytes, &tables, &options).unwrap();
    bytes
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Expect {
    /// No script may stop.
    Runs,
    /// A script may ask, and some answer gives the right result.
    MayAsk,
    /// The files do not hold the right result, so a script that needs what is lost must stop.
    MayFail,
}

pub struct Month {
    pub name: &'static str,
    pub expect: Expect,
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// What really was sold.
    pub truth: Vec<Sale>,
}

pub fn months(rng: &mut Rng) -> Vec<Month> {
    use Expect::*;
    let june = sales(rng, 6);
    let (cut, at) = (rng.usize(10..15), rng.usize(3..8));
    let (first, second) = june.split_at(cut);
    let mut months = Vec::new();
    let mut add = |name, expect, truth: &[Sale], files: Vec<(&'static str, Vec<u8>)>| {
        months.push(Month {
            name,
            expect,
            files,
            truth: truth.to_vec(),
        })
    };
    let one = |text: String| vec![("june.csv", text.into_bytes())];
    let edited = |change: &dyn Fn(usize, &mut Vec<String>)| {
        let mut rows = rows(&june);
        rows.iter_mut()
            .enumerate()
            .for_each(|(at, row)| change(at, row));
        one(text(&rows))
    };
    let plain = file(&june);
    let total = money(june.iter().map(|sale| sale.cents).sum()).replace('.', ",");

    add("another name", Runs, &june, one(plain.clone()));
    add(
        "Windows line ends and a mark",
        Runs,
        &june,
        one(format!("\u{feff}{}", plain.replace('\n', "\r\n"))),
    );
    add(
        "Windows-1252",
        Runs,
        &june,
        vec![("june.csv", plain.chars().map(|c| c as u8).collect())],
    );
    add(
        "commas and points",
        Runs,
        &june,
        one(plain.replace(',', ".").replace(';', ",")),
    );
    add(
        "tabs",
        Runs,
        &june,
        vec![("june.tsv", plain.replace(';', "\t").into())],
    );
    add(
        "a workbook",
        Runs,
        &june,
        vec![("june.xlsx", workbook(&[("Sales", &june)], ""))],
    );
    add(
        "a title",
        Runs,
        &june,
        one(format!("Sales report for June\n\n{plain}")),
    );
    add(
        "a footnote",
        Runs,
        &june,
        one(format!("{plain}\nSource: the tills\n")),
    );
    add(
        "empty lines",
        Runs,
        &june,
        one(plain.replacen("\nS", "\n\nS", at)),
    );
    add(
        "columns in another order",
        Runs,
        &june,
        edited(&|_, row| row.rotate_left(2)),
    );
    add(
        "names in capitals",
        Runs,
        &june,
        edited(&|n, row| {
            row.iter_mut()
                .filter(|_| n == 0)
                .for_each(|name| *name = name.to_uppercase())
        }),
    );
    add(
        "a new column of remarks",
        Runs,
        &june,
        edited(&|n, row| row.push(if n == 0 { "note" } else { "ok" }.into())),
    );
    add(
        "the header again",
        Runs,
        &june,
        one(file(first) + &file(second)),
    );
    add(
        "year-first dates",
        Runs,
        &june,
        edited(&|_, row| row[1] = row[1].rsplit('/').collect::<Vec<_>>().join("-")),
    );
    add(
        "a currency sign",
        Runs,
        &june,
        edited(&|n, row| row[4] += if n > 0 { " €" } else { "" }),
    );
    let priced = workbook(&[("Sales", &june)], "€");
    add(
        "a workbook with a currency format",
        Runs,
        &june,
        vec![("june.xlsx", priced)],
    );
    add(
        "an accent stored apart",
        Runs,
        &june,
        one(plain.replace('é', "e\u{301}").replacen("e\u{301}", "é", 1)),
    );
    let early: Vec<Sale> = june
        .iter()
        .map(|sale| Sale {
            day: sale.day % 5 + 1,
            ..sale.clone()
        })
        .collect();
    add(
        "only days that could be months",
        Runs,
        &early,
        one(file(&early)),
    );
    let round: Vec<Sale> = june
        .iter()
        .map(|sale| Sale {
            cents: (sale.cents % 9 + 1) * 100_000,
            ..sale.clone()
        })
        .collect();
    add(
        "only thousands",
        Runs,
        &round,
        one(file(&round).replace("000,00", ".000")),
    );

    add(
        "line numbers",
        MayAsk,
        &june,
        edited(&|n, row| row.insert(0, if n == 0 { "line".into() } else { n.to_string() })),
    );
    add(
        "a renamed column",
        MayAsk,
        &june,
        one(plain.replacen("amount", "gross", 1)),
    );
    add(
        "a total",
        MayAsk,
        &june,
        one(format!("{plain}Total;;;;{total}\n")),
    );
    add(
        "two sheets",
        MayAsk,
        &june,
        vec![(
            "june.xlsx",
            workbook(&[("Early", first), ("Late", second)], ""),
        )],
    );
    add(
        "two files",
        MayAsk,
        &june,
        vec![
            ("early.csv", file(first).into()),
            ("late.csv", file(second).into()),
        ],
    );
    add(
        "a file twice",
        MayAsk,
        &june,
        vec![
            ("june.csv", plain.clone().into()),
            ("june (1).csv", plain.clone().into()),
        ],
    );
    add(
        "two files that overlap",
        MayAsk,
        &june,
        vec![
            ("early.csv", file(&june[..cut + 3]).into()),
            ("late.csv", file(second).into()),
        ],
    );
    let blocks = |header: &dyn Fn(String) -> String| {
        format!("{}\nSecond half\n{}", file(first), header(file(second)))
    };
    add("a second block", MayAsk, &june, one(blocks(&|block| block)));
    add(
        "a second block in capitals",
        MayAsk,
        &june,
        one(blocks(&|block| {
            block.replacen("id;day;shop;status;amount", "ID;DAY;SHOP;STATUS;AMOUNT", 1)
        })),
    );
    add(
        "a second block with another name",
        MayAsk,
        &june,
        one(blocks(&|block| block.replacen("amount", "gross", 1))),
    );
    add(
        "the header again in capitals",
        MayAsk,
        &june,
        one(file(first)
            + &file(second).replacen("id;day;shop;status;amount", "ID;DAY;SHOP;STATUS;AMOUNT", 1)),
    );
    add(
        "a value in another case",
        MayAsk,
        &june,
        edited(&|n, row| {
            if n == at {
                row[3] = "Paid".into();
                row[2] = row[2].to_uppercase()
            }
        }),
    );
    add(
        "padded cells",
        MayAsk,
        &june,
        edited(&|n, row| {
            if n == at {
                row[3].push(' ');
                row[2].push(' ')
            }
        }),
    );
    add(
        "times on the days",
        MayAsk,
        &june,
        edited(&|n, row| {
            if n > 0 {
                row[1] += " 09:30"
            }
        }),
    );

    add(
        "stray quotes",
        MayFail,
        &june,
        edited(&|n, row| {
            if n == at {
                row[0].insert(0, '"')
            } else if n == at + 3 {
                row[0].push('"')
            }
        }),
    );
    add(
        "a letter for a digit",
        MayFail,
        &june,
        edited(&|n, row| {
            if n == at {
                row[4] = "1O0,00".into()
            }
        }),
    );
    add(
        "a separator in a cell",
        MayFail,
        &june,
        edited(&|n, row| {
            if n == at {
                row[2] += ";Annex"
            }
        }),
    );
    add(
        "a file that is cut off",
        MayFail,
        &june,
        one(plain[..plain.rfind(";").unwrap() - 8].to_owned()),
    );
    add(
        "a missing column",
        MayFail,
        &june,
        edited(&|_, row| drop(row.pop())),
    );
    add("no rows", MayFail, &june, one(file(&[])));
    months
}
