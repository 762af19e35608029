//! An assistant's steps: reading them, what they would do, and the questions that they raise.

use itertools::Itertools;
use reins_execution::{Effect, Run};
use reins_script::{Candidate, Code, Problem, Script, Step};

use super::Briefing;
use crate::Conversation;
use crate::prompting::brief::{fit_lines, number_steps, section};
use crate::questions::{OpenQuestion, Trials};
use crate::task::MOST_REQUEST_BYTES;

const STEPS_TOKENS: usize = 6_000;
const RESULT_TOKENS: usize = 2_000;
const EFFECTS_OF_A_STEP: usize = 4;

impl Briefing<'_> {
    /// The first `keep` of the waiting steps, or all, and then those of the sentences. A lossy
    /// option that a sentence does not spell out is left open.
    pub fn read_steps(
        &self,
        sentences: &[String],
        keep: Option<usize>,
    ) -> Result<Candidate, Problem> {
        if sentences.iter().map(String::len).sum::<usize>() > MOST_REQUEST_BYTES {
            return Err(Problem::new(
                Code::TooLarge,
                "Steps can be 50,000 characters long. Send them in parts.",
            ));
        }
        let mut candidate = Candidate {
            script: self.cx.script.cloned().unwrap_or_default(),
            ..Candidate::default()
        };
        candidate.script.steps.truncate(keep.unwrap_or(usize::MAX));
        for sentence in sentences {
            let index = candidate.script.steps.len();
            let step = Step::parse(sentence).and_then(|step| self.mask.reveal_step(step));
            let step = step.map_err(|problem| {
                let message = format!(
                    "“{sentence}”: {} Use read_reference for the forms of a sentence.",
                    problem.message
                );
                Problem::new(problem.code, message)
            })?;
            let is_spelt_out = |words: &str| {
                !words.is_empty() && sentence.to_lowercase().contains(&words.to_lowercase())
            };
            let open = step.hazards().into_iter().filter(|hazard| {
                !hazard
                    .options
                    .first()
                    .is_some_and(|(words, _)| is_spelt_out(words))
            });
            candidate
                .open
                .extend(open.map(|hazard| (index, hazard.field.to_owned())));
            candidate.script.steps.push(step);
        }
        Ok(candidate)
    }

    /// What the steps would do. It fails unless they run, at least once a question is answered.
    pub fn preview(&self, candidate: &Candidate) -> Result<String, Problem> {
        let mut trials = Trials::new(self.cx);
        let problems = trials.run(&candidate.script).err().unwrap_or_default();
        let problems = self.describe_problems(&candidate.script, &problems);
        let Some((script, run)) = trials.run_with_fixes(candidate) else {
            return Err(Problem::new(Code::BadStep, problems));
        };
        let guess = section("This problem was passed with a guess", &problems);
        Ok(guess + &self.describe_run(&script, &run, &[]))
    }

    fn describe_problems(&self, script: &Script, problems: &[Problem]) -> String {
        fit_lines(
            RESULT_TOKENS,
            self.mask.problems(script, self.cx.tables, problems),
        )
    }

    /// Each step with its effect, as far as the run got, and then its result.
    pub fn describe_run(&self, script: &Script, run: &Run, problems: &[Problem]) -> String {
        let describe_effect = |effect: &Effect| {
            let notes = effect.notes.iter().filter(|_| self.mask.shows_cells());
            let notes = notes.map(|note| format!(" {note}")).join("");
            format!(
                "\n   {}: {}.{notes}",
                self.mask.name(&effect.table),
                effect.summary()
            )
        };
        let steps = number_steps(script, &self.mask).into_iter().enumerate();
        let steps = steps.map(|(index, sentence)| {
            let effects = run
                .steps
                .get(index)
                .into_iter()
                .flat_map(|done| &done.effects);
            sentence
                + &effects
                    .take(EFFECTS_OF_A_STEP)
                    .map(describe_effect)
                    .join("")
        });
        let result = run.final_table().filter(|_| problems.is_empty());
        let result = result.map(|table| self.profile([table], RESULT_TOKENS));
        [
            section("Steps", &fit_lines(STEPS_TOKENS, steps)),
            section("Problems", &self.describe_problems(script, problems)),
            section("Result", &result.unwrap_or_default()),
        ]
        .concat()
    }

    /// The open question, with its choices numbered from 1.
    pub fn describe_question(&self, conversation: &Conversation) -> Option<String> {
        let asked = conversation.open_question()?;
        let (text, choices) = match self.mask.shows_cells() {
            true => {
                let choices = asked.question.choices.iter();
                let choices = choices.map(|choice| format!("{} ({})", choice.text, choice.effect));
                (asked.question.text.as_str(), choices.collect())
            }
            false => (
                "The result depends on which of these is meant.",
                self.describe_branches(asked),
            ),
        };
        let mut choices = choices
            .iter()
            .zip(1..)
            .map(|(text, number)| format!("{number}. {text}"));
        Some(section(
            "Open question",
            &format!("{text}\n{}", choices.join("\n")),
        ))
    }

    /// A question's own words quote cells, so each choice is told by the steps that set it apart.
    fn describe_branches(&self, asked: &OpenQuestion) -> Vec<String> {
        let scripts = asked.branches.iter().map(|branch| {
            let first = branch.candidates.first().map(|candidate| &candidate.script);
            branch.preview.as_ref().or(first)
        });
        let scripts = scripts.collect_vec();
        let is_shared = |step: &Step| {
            scripts
                .iter()
                .all(|script| script.is_some_and(|script| script.steps.contains(step)))
        };
        let describe = |script: &Option<&Script>| match script {
            None => "Change nothing.".to_owned(),
            Some(script) => {
                let own = script.steps.iter().filter(|step| !is_shared(step));
                own.map(|step| self.mask.sentence(&step.sentence()))
                    .join(" ")
            }
        };
        scripts.iter().map(describe).collect()
    }
}
