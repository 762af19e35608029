//! Reads tables from the files that people have, and writes them.
//!
//! [`read`] unpacks a file, detects its format, finds the tables in it, and gives a notice for
//! whatever it repairs or sets aside. [`write`](mod@write) saves tables in a chosen format.
//!
//! Each format is a module of `formats`, and describes itself with a `format::FileFormat`. Those
//! that are only rows of cells fill a `grid`, in which `layout` finds the headers and the data.

mod archive;
mod budget;
mod file;
mod format;
mod formats;
mod found;
mod grid;
mod layout;
mod limits;
mod message;
mod options;
mod portion;
pub mod read;
mod render;
mod request;
mod shape;
mod sheets;
mod spool;
mod utf8;
pub mod write;
