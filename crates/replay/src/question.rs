//! The choices that a replay meets, and the answers that settle them.

use std::collections::BTreeMap;

use reins_script::Input;
use serde::Serialize;
use utoipa::ToSchema;

/// The id of the choice that was taken, by the key of its question.
pub type Answers = BTreeMap<String, String>;

/// The id of the choice that takes the first one from now on.
pub(crate) const ALWAYS: &str = "always";

/// A difference between the files and what the script remembers.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ReplayQuestion {
    pub key: String,
    pub text: String,
    /// The likeliest first. With none, only another file can help.
    pub choices: Vec<ReplayChoice>,
    /// The id of the choice in force; none while the question is open.
    pub chosen: Option<String>,
    /// Reins chose, and the person need only look.
    pub is_sure: bool,
    /// It is about something that the table lacks, which another batch of it may have.
    #[serde(skip)]
    pub(crate) is_about_lack: bool,
}

/// One way to go on.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ReplayChoice {
    pub id: String,
    pub text: String,
    /// What the script then gives, if that was tried.
    pub effect: String,
    /// It is written among the input's answers. The others are remembered through the tables.
    #[serde(skip)]
    lasts: bool,
}

/// When a doubt is put to the person.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ask {
    Always,
    /// Unless every choice gives the same tables.
    IfItMatters,
    /// The same, where the first choice may give more columns.
    IfOtherColumnsChange,
    Never,
}

pub(crate) struct Doubt {
    topic: String,
    text: String,
    ask: Ask,
    choices: Vec<ReplayChoice>,
    /// The topic under which the first choice can be made for all doubts of this kind.
    general: Option<&'static str>,
    is_about_lack: bool,
}

impl Doubt {
    pub fn new(ask: Ask, topic: impl Into<String>, text: impl Into<String>) -> Doubt {
        Doubt {
            topic: topic.into(),
            text: text.into(),
            ask,
            choices: Vec::new(),
            general: None,
            is_about_lack: false,
        }
    }

    /// A doubt that is always asked, about something that no row of the table has.
    pub fn of_lack(topic: impl Into<String>, text: impl Into<String>) -> Doubt {
        Doubt {
            is_about_lack: true,
            ..Doubt::new(Ask::Always, topic, text)
        }
    }

    /// Adds a choice that holds for these files.
    pub fn choice(self, id: &str, text: impl Into<String>) -> Doubt {
        self.with(id, text.into(), false)
    }

    /// Adds a choice that a saved script makes again by itself.
    pub fn lasting(self, id: &str, text: impl Into<String>) -> Doubt {
        self.with(id, text.into(), true)
    }

    /// Adds a last choice: the first one, for every doubt of this kind from now on.
    pub fn or_always(self, topic: &'static str, text: &str) -> Doubt {
        Doubt {
            general: Some(topic),
            ..self.choice(ALWAYS, text)
        }
    }

    fn with(mut self, id: &str, text: String, lasts: bool) -> Doubt {
        self.choices.push(ReplayChoice {
            id: id.to_owned(),
            text,
            effect: String::new(),
            lasts,
        });
        self
    }

    fn find(&self, id: &str) -> Option<&ReplayChoice> {
        self.choices.iter().find(|choice| choice.id == id)
    }
}

/// Settles the doubts of one attempt, and lists them. An open one takes its first choice meanwhile.
pub(crate) struct Decisions<'a> {
    given: &'a Answers,
    pub met: Vec<(Ask, ReplayQuestion)>,
    /// How many problems took their first fix for want of an answer.
    pub guessed_fixes: usize,
}

impl<'a> Decisions<'a> {
    pub fn new(given: &'a Answers) -> Self {
        Decisions {
            given,
            met: Vec::new(),
            guessed_fixes: 0,
        }
    }

    /// The id of the choice to go on with. A lasting answer is written into `input`.
    pub fn decide(&mut self, input: &mut Input, doubt: Doubt) -> String {
        let first = (doubt.choices.first()).map_or(String::new(), |choice| choice.id.clone());
        let (topic, key, answer) = self.look_up(input, &doubt);
        let is_general = (doubt.general).is_some_and(|topic| input.answers.contains_key(topic));
        if answer.is_none() && is_general {
            return first;
        }
        let taken = match (answer.as_deref(), doubt.general) {
            (Some(ALWAYS), Some(general)) => {
                input.answers.insert(general.to_owned(), first.clone());
                first.clone()
            }
            (Some(id), _) => {
                match doubt.find(id).is_some_and(|choice| choice.lasts) {
                    true => input.answers.insert(topic, id.to_owned()),
                    false => input.answers.remove(&topic),
                };
                id.to_owned()
            }
            (None, _) => first.clone(),
        };
        if self.met.iter().all(|(_, known)| known.key != key) {
            let is_sure = doubt.ask == Ask::Never;
            let question = ReplayQuestion {
                key,
                text: doubt.text,
                choices: doubt.choices,
                chosen: answer.or(is_sure.then_some(first)),
                is_sure,
                is_about_lack: doubt.is_about_lack,
            };
            self.met.push((doubt.ask, question));
        }
        taken
    }

    /// Files can raise one topic with different choices, so an answer that does not fit leaves
    /// the doubt to a numbered topic.
    fn look_up(&self, input: &Input, doubt: &Doubt) -> (String, String, Option<String>) {
        let mut topic = doubt.topic.clone();
        for number in 2.. {
            let key = format!("{}: {topic}", input.table);
            match self.given.get(&key).or(input.answers.get(&topic)) {
                Some(id) if doubt.find(id).is_none() => {
                    topic = format!("{} ({number})", doubt.topic)
                }
                answer => return (topic.clone(), key, answer.cloned()),
            }
        }
        unreachable!("there are only so many answers")
    }

    /// Whether the latest doubt is still open.
    pub fn is_last_open(&self) -> bool {
        (self.met.last()).is_some_and(|(_, question)| question.chosen.is_none())
    }
}
