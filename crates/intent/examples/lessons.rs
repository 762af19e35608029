//! Prints the lessons that `training/train.py` learns from, as lines of JSON: the held-out
//! requests as they were written, a line for each epoch, and last the grammar.

use reins_intent::training::{Block, Composer, Example, Lesson, action_names, read_corpus};
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let epochs: u64 = std::env::args()
        .nth(1)
        .ok_or("give the number of epochs")?
        .parse()?;
    let blocks = read_corpus().inspect_err(|faults| eprintln!("{faults}"))?;
    let (held_out, taught): (Vec<&Block>, Vec<&Block>) =
        blocks.iter().partition(|block| block.is_held_out());
    let mut allowed = Vec::new();
    let mut print = |examples: Vec<Example>| {
        let lessons: Vec<Lesson> = examples
            .iter()
            .filter_map(|example| Lesson::new(example, &mut allowed))
            .collect();
        serde_json::to_string(&lessons).map(|line| println!("{line}"))
    };
    print(
        held_out
            .iter()
            .flat_map(|block| {
                block
                    .requests
                    .iter()
                    .map(|request| Example::new(block, request))
            })
            .collect(),
    )?;
    for epoch in 0..epochs {
        // A corpus that has grown is varied in new ways.
        let mut composer = Composer::new(&taught, (taught.len() as u64) << 16 | epoch);
        print(
            taught
                .iter()
                .flat_map(|block| composer.compose(block))
                .collect(),
        )?;
    }
    println!("{}", json!({"actions": action_names(), "allowed": allowed}));
    Ok(())
}
