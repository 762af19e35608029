use itertools::Itertools;
use reins_table::{Column, Reading, Table, Tables};
use serde_json::Value;
fn table(v: &Value) -> Table {
    let mut names: Vec<String> = Vec::new();
    for (i, n) in v["columns"].as_array().unwrap().iter().enumerate() {
        let n = n.as_str().unwrap().trim();
        let n = if n.is_empty() {
            format!("column_{}", i + 1)
        } else {
            n.to_owned()
        };
        let n = reins_script::wording::unused(&n, |x| names.iter().any(|y| y == x));
        names.push(n);
    }
    let rows: Vec<Vec<String>> = serde_json::from_value(v["rows"].clone()).unwrap();
    let t = Table::from_rows(&names, &rows);
    t.with_columns(
        t.columns()
            .iter()
            .map(|c| Column::with_reading(c.name(), c.text().clone(), Reading::TEXT))
            .collect(),
    )
}
fn bag(t: &Table, without: Option<usize>) -> Vec<Vec<String>> {
    t.to_rows()
        .into_iter()
        .map(|r| {
            r.into_iter()
                .enumerate()
                .filter(|(i, _)| Some(*i) != without)
                .map(|(_, c)| {
                    let c = c.trim();
                    c.parse::<f64>().map_or(c.to_owned(), |n| format!("{n:.5}"))
                })
                .sorted()
                .collect_vec()
        })
        .sorted()
        .collect()
}
fn main() {
    let args: Vec<String> = std::env::args().collect();
    let (mut n, mut h1, mut h3, mut q) = (0, 0, 0, 0);
    for line in std::fs::read_to_string(&args[1]).unwrap().lines() {
        let c: Value = serde_json::from_str(line).unwrap();
        let id = c["id"].as_str().unwrap();
        if args.len() > 2 && !args[2..].iter().any(|a| a == id) {
            continue;
        }
        let (t, want) = (table(&c["table"]), table(&c["expected"]));
        let label = want
            .names()
            .position(|n| n.to_lowercase() == "var")
            .filter(|_| c["steps"].to_string().contains("wide_to"));
        let offers = reins_tidy::offers("t", &t);
        let tables: Tables = [("t", t)].into_iter().collect();
        let wb = bag(&want, label);
        let rank = offers.iter().position(|o| {
            let Ok(r) = reins_execution::run(&o.script, &tables) else {
                return false;
            };
            let g = r.final_table().unwrap().1;
            g.height() == want.height()
                && g.width() == want.width()
                && if label.is_some() {
                    (0..g.width()).any(|i| bag(g, Some(i)) == wb)
                } else {
                    bag(g, None) == wb
                }
        });
        if args.len() > 2 {
            println!("   -- expected");
        }
        let quiet = reins_tidy::offers("t", &want);
        n += 1;
        h1 += (rank == Some(0)) as u32;
        h3 += rank.is_some() as u32;
        q += quiet.is_empty() as u32;
        if rank != Some(0) || !quiet.is_empty() || args.len() > 2 {
            println!(
                "{id} {rank:?} {:?} NOISY {:?}",
                offers.first().map(|o| &o.text),
                quiet.first().map(|o| &o.text)
            );
        }
    }
    println!("{n}: {h1} {h3} {q}");
}
