//! People's names.

mod given;
mod parts;

pub(crate) use given::{are_forms_of_one_name, is_first_name, may_be_two_names};
pub(crate) use parts::PersonName;
