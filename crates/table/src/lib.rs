//! Immutable tables. Cloning one, or selecting its rows, copies no cells.
//!
//! A [`Table`] is a list of [`Column`]s. A column keeps its [`Text`] as it was typed, infers a
//! [`Reading`] (a type and a spelling) from it, and parses its [`Values`] on demand. [`Groups`] says
//! which rows share a key. The public modules apply grid edits, compare versions, and hold what all
//! work on rows shares: the memory budget, and the means to cancel.

mod blocks;
mod column;
pub mod diff;
mod doubt;
pub mod edit;
mod groups;
mod infer;
pub mod interrupt;
mod keys;
mod lookup;
pub mod memory;
mod merge;
mod odd_cells;
mod quantities;
mod records;
mod selection;
mod standard_types;
pub mod stated_totals;
mod table;
mod tables;
mod text;
mod values;

pub use blocks::{BATCH, BLOCK, batches, map_blocks, prefetch};
pub use column::{Column, Patch, WeakColumn};
pub use doubt::Doubt;
pub use groups::Groups;
pub use infer::Reading;
pub use keys::{key_column, paired_key_columns};
pub use lookup::Lookup;
pub use records::Found;
pub use selection::{Selection, build_array, build_selection};
pub use table::Table;
pub use tables::Tables;
pub use text::{Text, TextSource, build_text, pack_bytes};
pub use values::Values;
