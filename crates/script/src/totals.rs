//! The labels of rows that total other rows, and the primitives that would count such rows twice.

use crate::plan::{Op, Scope};
use crate::{Formula, Function};

/// A label is looked for in this many columns from the left.
pub const LABEL_COLUMNS: usize = 3;
/// Words that mean a total wherever they begin or end a label.
pub const CERTAIN: &[&str] = &[
    "subtotal",
    "sub-total",
    "sub total",
    "grand total",
    "insgesamt",
    "zwischensumme",
    "gesamtsumme",
    "endsumme",
    "gesamtergebnis",
    "sous-total",
    "total général",
    "total general",
    "total geral",
    "subtotaal",
    "eindtotaal",
    "subtotale",
    "totale complessivo",
    "delsumma",
    "ara toplam",
    "genel toplam",
    "mezisoučet",
];
/// Words that also begin names, such as Total Recall. With other words, the numbers must add up.
pub const LIKELY: &[&str] = &[
    "total",
    "totals",
    "totales",
    "totaux",
    "totais",
    "sum",
    "summe",
    "summa",
    "soma",
    "somme",
    "suma",
    "gesamt",
    "gesamtbetrag",
    "ergebnis",
    "totaal",
    "totale",
    "totalt",
    "totali",
    "i alt",
    "samlet",
    "yhteensä",
    "razem",
    "ogółem",
    "celkem",
    "spolu",
    "összesen",
    "ukupno",
    "toplam",
    "jumlah",
    "tổng",
    "overall",
    "ensemble",
    "итого",
    "всего",
    "разом",
    "σύνολο",
    "συνολο",
    "計",
    "tot",
    "ttl",
    "totalen",
    "summen",
    "totalsumme",
    "totalsum",
    "sammanlagt",
    "samtals",
    "alls",
    "kokku",
    "kopā",
    "iš viso",
    "viso",
    "skupaj",
    "общо",
    "укупно",
    "сумма",
    "усього",
    "всього",
    "סה\"כ",
    "סך הכל",
    "الإجمالي",
    "إجمالي",
    "مجموع",
    "कुल",
    "tổng cộng",
    "jumla",
    "合計",
    "合计",
    "小計",
    "小计",
    "総計",
    "总计",
    "總計",
    "합계",
    "소계",
    "총계",
    "المجموع",
    "รวม",
];

impl Op {
    /// Whether it sums, counts or ranks rows.
    pub fn combines_rows(&self) -> bool {
        match self {
            Op::Group { .. } | Op::Pivot { .. } | Op::Test { .. } => true,
            Op::Compute { sets, scope } => sets.iter().any(|set| weighs_rows(&set.formula, scope)),
            Op::Filter { condition, scope } => weighs_rows(condition, scope),
            _ => false,
        }
    }
}

/// Whether it sums up or ranks rows. Numbering them as they stand, or filling down, does not.
fn weighs_rows(formula: &Formula, scope: &Scope) -> bool {
    let Formula::Call(function, arguments) = formula else {
        return false;
    };
    let weighs = match function {
        Function::Row => !scope.order.is_empty(),
        Function::Rows
        | Function::Previous
        | Function::Next
        | Function::FillDown
        | Function::FillUp => false,
        Function::First | Function::Last | Function::Shuffle => false,
        _ => formula.spans_rows(),
    };
    weighs
        || arguments
            .iter()
            .any(|argument| weighs_rows(argument, scope))
}
