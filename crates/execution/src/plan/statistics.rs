//! Two-sided statistical tests. They follow SciPy's defaults.

use itertools::Itertools;
use reins_script::plan::TEST_COLUMNS;
use reins_script::steps::TestKind;
use reins_script::wording::counted;
use reins_script::{Code, Problem, Value};
use reins_table::{Column, Groups, Table, Values};
use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};
use statrs::statistics::Statistics;

use crate::Effect;

struct Outcome {
    name: &'static str,
    statistic: f64,
    p: Option<f64>,
    freedom: Option<f64>,
    effect: (&'static str, f64),
}

pub(super) fn run_test(
    kind: TestKind,
    first: &Column,
    second: &Column,
    level: f64,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let present = [first.keys(), second.keys()];
    let complete =
        (0..first.len()).filter(|row| present.iter().all(|values| !values.is_blank(*row)));
    let used = Table::new(vec![first.with_name("a"), second.with_name("b")])
        .take(complete.map(|row| row as u32).collect());
    // Yes counts as 1, and no as 0.
    let numbers = |column: &Column| -> Result<Vec<f64>, Problem> {
        Ok(column
            .certain_values()?
            .iter()
            .map(|value| value.as_f64().unwrap_or(f64::from(value.is_true())))
            .collect())
    };
    let (a, b) = (
        used.columns()[0].with_name(first.name()),
        used.columns()[1].with_name(second.name()),
    );
    let mut subjects = format!("{} and {}", first.name(), second.name());
    let outcome = match kind {
        TestKind::ChiSquared => chi_squared(&used.group_by(&["a"])?, &used.group_by(&["b"])?),
        TestKind::Paired => paired_t_test(&numbers(&a)?, &numbers(&b)?),
        TestKind::Pearson => correlation("Pearson's correlation", &numbers(&a)?, &numbers(&b)?),
        TestKind::Spearman => correlation(
            "Spearman's correlation",
            &ranks(&numbers(&a)?).0,
            &ranks(&numbers(&b)?).0,
        ),
        _ => {
            let (values, groups) = (numbers(&a)?, used.group_by(&["b"])?);
            let samples: Vec<Vec<f64>> = (0..groups.len())
                .map(|group| {
                    groups
                        .rows(group)
                        .iter()
                        .map(|row| values[*row as usize])
                        .collect()
                })
                .collect();
            subjects = reins_script::wording::listed(
                groups.firsts().iter().map(|row| b.cell(*row as usize)),
            );
            compare_groups(kind, &samples)?
        }
    };
    let p = outcome.p.filter(|p| p.is_finite() && outcome.statistic.is_finite()).ok_or_else(|| {
        Problem::new(Code::Stopped, format!("{} needs values that vary, but the {} that it can use are too few or all alike.", outcome.name, counted(used.height(), "row")))
    })?;
    let topic = if matches!(
        kind,
        TestKind::ChiSquared | TestKind::Pearson | TestKind::Spearman
    ) {
        "relation"
    } else {
        "difference"
    };
    let shown = if p < 0.001 {
        "p < 0.001".to_owned()
    } else {
        format!("p = {p:.3}")
    };
    let verdict = if p < level { "is" } else { "is not" };
    let conclusion = format!(
        "The {topic} between {subjects} {verdict} significant at the level {level} ({}, {shown}, n = {}).",
        outcome.name,
        used.height()
    );
    effect.notes.push(conclusion.clone());
    let cells = [
        outcome.name.into(),
        Value::float(outcome.statistic),
        Value::float(p),
        (p < level).into(),
        Value::count(used.height()),
        Value::count(first.len() - used.height()),
        outcome.freedom.map(Value::float).into(),
        Value::float(outcome.effect.1),
        outcome.effect.0.into(),
        Value::text(conclusion),
    ];
    Ok(Table::new(
        TEST_COLUMNS
            .iter()
            .zip(cells)
            .map(|((name, kind), cell)| Column::from_values(name, Values::of(&[cell], Some(*kind))))
            .collect(),
    ))
}

fn compare_groups(kind: TestKind, samples: &[Vec<f64>]) -> Result<Outcome, Problem> {
    match (kind, samples) {
        (TestKind::Anova, _) => Ok(anova(samples)),
        (TestKind::MannWhitney, [a, b]) => Ok(mann_whitney(a, b)),
        (_, [a, b]) => Ok(compare_two_means(kind, a, b)),
        _ => {
            let message = format!(
                "This test compares two groups, but there are {} with values. Keep two of them, or use a one-way ANOVA.",
                samples.len()
            );
            Err(Problem::new(Code::Stopped, message))
        }
    }
}

fn both_tails_of_t(t: f64, freedom: f64) -> Option<f64> {
    StudentsT::new(0.0, 1.0, freedom)
        .ok()
        .filter(|_| t.is_finite())
        .map(|distribution| 2.0 * distribution.sf(t.abs()))
}

fn both_tails_of_normal(z: f64) -> Option<f64> {
    z.is_finite()
        .then(|| (2.0 * Normal::standard().sf(z)).min(1.0))
}

fn compare_two_means(kind: TestKind, a: &[f64], b: &[f64]) -> Outcome {
    let (n, m, difference) = (a.len() as f64, b.len() as f64, a.mean() - b.mean());
    let pooled = (a.population_variance() * n + b.population_variance() * m) / (n + m - 2.0);
    let (own, other) = (a.variance() / n, b.variance() / m);
    let (name, error, freedom) = match kind {
        TestKind::Student => (
            "Student's t-test",
            pooled * (1.0 / n + 1.0 / m),
            Some(n + m - 2.0),
        ),
        TestKind::Welch => (
            "Welch's t-test",
            own + other,
            Some((own + other).powi(2) / (own * own / (n - 1.0) + other * other / (m - 1.0))),
        ),
        _ => ("z-test", own + other, None),
    };
    let statistic = difference / error.sqrt();
    let p = freedom.map_or_else(
        || both_tails_of_normal(statistic.abs()),
        |freedom| both_tails_of_t(statistic, freedom),
    );
    Outcome {
        name,
        statistic,
        p,
        freedom,
        effect: ("Cohen's d", difference / pooled.sqrt()),
    }
}

fn paired_t_test(a: &[f64], b: &[f64]) -> Outcome {
    let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
    let size = differences.as_slice().mean() / differences.as_slice().std_dev();
    let (statistic, freedom) = (size * (a.len() as f64).sqrt(), a.len() as f64 - 1.0);
    Outcome {
        name: "Paired t-test",
        statistic,
        p: both_tails_of_t(statistic, freedom),
        freedom: Some(freedom),
        effect: ("Cohen's dz", size),
    }
}

fn correlation(name: &'static str, a: &[f64], b: &[f64]) -> Outcome {
    let r = (a.covariance(b) / (a.std_dev() * b.std_dev())).clamp(-1.0, 1.0);
    let freedom = a.len() as f64 - 2.0;
    let p = both_tails_of_t(
        r * (freedom / (1.0 - r * r).max(f64::MIN_POSITIVE.sqrt())).sqrt(),
        freedom,
    );
    Outcome {
        name,
        statistic: r,
        p,
        freedom: Some(freedom),
        effect: ("r", r),
    }
}

/// Ties share their mean rank. The second value is the sum of t³ − t over the sizes of ties.
fn ranks(values: &[f64]) -> (Vec<f64>, f64) {
    let order = (0..values.len())
        .sorted_by(|a, b| values[*a].total_cmp(&values[*b]))
        .collect_vec();
    let (mut ranks, mut below, mut ties) = (vec![0.0; values.len()], 0.0, 0.0);
    for tied in order.chunk_by(|a, b| values[*a] == values[*b]) {
        let size = tied.len() as f64;
        tied.iter()
            .for_each(|row| ranks[*row] = below + (size + 1.0) / 2.0);
        below += size;
        ties += size.powi(3) - size;
    }
    (ranks, ties)
}

fn mann_whitney(a: &[f64], b: &[f64]) -> Outcome {
    let (n, m) = (a.len() as f64, b.len() as f64);
    let (ranks, ties) = ranks(&[a, b].concat());
    let u = ranks[..a.len()].iter().sum::<f64>() - n * (n + 1.0) / 2.0;
    let (small, large) = (a.len().min(b.len()), a.len().max(b.len()));
    let p = if ties == 0.0 && small <= 8 {
        Some((2.0 * share_at_most(u.min(n * m - u) as usize, small, large)).min(1.0))
    } else {
        let spread = (n * m / 12.0 * (n + m + 1.0 - ties / ((n + m) * (n + m - 1.0)))).sqrt();
        both_tails_of_normal(((u - n * m / 2.0).abs() - 0.5) / spread)
    };
    Outcome {
        name: "Mann-Whitney test",
        statistic: u,
        p,
        freedom: None,
        effect: ("rank-biserial r", 2.0 * u / (n * m) - 1.0),
    }
}

/// The exact chance of a U of at most `u`, from the coefficients of the Gaussian binomial.
fn share_at_most(u: usize, small: usize, large: usize) -> f64 {
    let mut ways = vec![0.0; u + 1];
    ways[0] = 1.0;
    for size in 1..=small {
        (large + size..=u)
            .rev()
            .for_each(|total| ways[total] -= ways[total - large - size]);
        (size..=u).for_each(|total| ways[total] += ways[total - size]);
    }
    ways.iter().sum::<f64>()
        / (1..=small)
            .map(|size| (large + size) as f64 / size as f64)
            .product::<f64>()
}

fn anova(samples: &[Vec<f64>]) -> Outcome {
    let (rows, mean) = (
        samples.iter().map(Vec::len).sum::<usize>() as f64,
        samples.iter().flatten().mean(),
    );
    let between: f64 = samples
        .iter()
        .map(|sample| sample.len() as f64 * (sample.mean() - mean).powi(2))
        .sum();
    let within: f64 = samples
        .iter()
        .map(|sample| sample.len() as f64 * sample.population_variance())
        .sum();
    let (freedom, residual) = (samples.len() as f64 - 1.0, rows - samples.len() as f64);
    let statistic = (between / freedom) / (within / residual);
    let p = FisherSnedecor::new(freedom, residual)
        .ok()
        .filter(|_| statistic.is_finite())
        .map(|distribution| distribution.sf(statistic));
    Outcome {
        name: "One-way ANOVA",
        statistic,
        p,
        freedom: Some(freedom),
        effect: ("eta squared", between / (between + within)),
    }
}

fn chi_squared(a: &Groups, b: &Groups) -> Outcome {
    let rows = a.of_row().len() as f64;
    let (across, down) = (a.of_row().iter().counts(), b.of_row().iter().counts());
    let expected = |(a, b): (&u32, &u32)| across[a] as f64 * down[b] as f64 / rows;
    // Summing over the cells that occur keeps the work in step with the rows.
    let observed = a
        .of_row()
        .iter()
        .zip(b.of_row())
        .counts()
        .into_iter()
        .sorted();
    let plain = (observed
        .map(|(cell, count)| (count as f64).powi(2) / expected(cell))
        .sum::<f64>()
        - rows)
        .max(0.0);
    let freedom = (a.len() as f64 - 1.0) * (b.len() as f64 - 1.0);
    let statistic = if freedom == 1.0 && a.len() == 2 {
        // Yates's correction. In a table of four cells, all are equally far from what is expected.
        let weight: f64 = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .iter()
            .map(|(a, b)| 1.0 / expected((a, b)))
            .sum();
        ((plain / weight).sqrt() - 0.5).max(0.0).powi(2) * weight
    } else {
        plain
    };
    let p = ChiSquared::new(freedom)
        .ok()
        .filter(|_| rows > 0.0)
        .map(|distribution| distribution.sf(statistic));
    let size = (plain / rows / (a.len().min(b.len()) as f64 - 1.0)).sqrt();
    Outcome {
        name: "Chi-squared test",
        statistic,
        p,
        freedom: Some(freedom),
        effect: ("Cramér's V", size),
    }
}
