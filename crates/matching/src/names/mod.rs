//! People's names.

mod parts;

pub(crate) use parts::PersonName;
