//! The questions of a replay, answered by options or at the terminal.

use std::io::{self, IsTerminal};

use indicatif::ProgressBar;
use reins_agents::{Choice, Question};
use reins_replay::{Answers, Fit};
use reins_script::Problem;

use crate::dialogue::read_line;
use crate::report::{Failure, format_question};

/// Where the answers come from.
pub(crate) struct Asker<'a> {
    /// Each is used up by one question.
    pub answers: &'a mut Vec<String>,
    pub takes_first: bool,
    /// Nobody is asked while it is hidden.
    pub progress: &'a ProgressBar,
}

impl Asker<'_> {
    /// The fit, once no question is open.
    pub(super) fn settle(
        &mut self,
        fit: &mut dyn FnMut(&Answers) -> Result<Fit, Problem>,
    ) -> Result<Fit, Failure> {
        let mut answers = Answers::new();
        loop {
            let fit = fit(&answers)?;
            let Some(open) = fit.open_question() else {
                return Ok(fit);
            };
            if open.choices.is_empty() {
                return Err(Failure::Error(open.text.clone()));
            }
            let choices = open.choices.iter().map(|choice| Choice {
                text: choice.text.clone(),
                effect: choice.effect.clone(),
            });
            let question = Question {
                text: open.text.clone(),
                choices: choices.collect(),
            };
            let said = self.next_answer(&question)?.unwrap_or_default();
            let by_number = said
                .parse::<usize>()
                .ok()
                .and_then(|n| open.choices.get(n.checked_sub(1)?));
            let by_words = open
                .choices
                .iter()
                .find(|choice| choice.id == said || choice.text == said);
            let choice = by_number.or(by_words).ok_or(Failure::Question(question))?;
            answers.insert(open.key.clone(), choice.id.clone());
        }
    }

    fn next_answer(&mut self, question: &Question) -> io::Result<Option<String>> {
        if !self.answers.is_empty() {
            Ok(Some(self.answers.remove(0)))
        } else if self.takes_first {
            Ok(Some("1".to_owned()))
        } else if !self.progress.is_hidden() && io::stdin().is_terminal() {
            let prompt = format!(
                "{}A number, or nothing to stop: ",
                format_question(question)
            );
            read_line(&prompt, self.progress)
        } else {
            Ok(None)
        }
    }
}
