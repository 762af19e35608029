//! Prints the lessons that `training/train.py` learns from, as lines of JSON: the held-out
//! requests as they were written, a line for each epoch, and last the grammar. Further blocks come
//! from the standard input, and each of those is taught in one epoch.

use reins_intent::training::{
    Block, Composer, Example, Lesson, action_names, parse_corpus, read_corpus,
};
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let epochs: usize = std::env::args()
        .nth(1)
        .ok_or("give the number of epochs")?
        .parse()?;
    let blocks = read_corpus().inspect_err(|faults| eprintln!("{faults}"))?;
    let (held_out, taught): (Vec<&Block>, Vec<&Block>) =
        blocks.iter().partition(|block| block.is_held_out());
    let further = parse_corpus(&std::io::read_to_string(std::io::stdin())?)
        .map_err(|faults| faults.join("\n"))
        .inspect_err(|faults| eprintln!("{faults}"))?;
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
        // A run with other blocks varies the corpus in new ways.
        let mut composer = Composer::new(&taught, (further.len() << 16 | epoch) as u64);
        let own = further.iter().skip(epoch).step_by(epochs);
        print(
            taught
                .iter()
                .copied()
                .chain(own.filter(|block| !block.is_held_out()))
                .flat_map(|block| composer.compose(block))
                .collect(),
        )?;
    }
    println!("{}", json!({"actions": action_names(), "allowed": allowed}));
    Ok(())
}
