//! Reads tables from files, and writes them.

pub mod read;
pub mod write;
