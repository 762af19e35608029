//! Parquet, whose columns come with their types. It is read as Arrow arrays, because a Polars
//! frame can hold structs and small integers only with features that slow every build.

mod values;

use std::io::{self, Cursor};

use itertools::Itertools;
use polars_arrow::array::{
    Array, ArrayRef, BinaryViewArray, DictionaryArray, FixedSizeListArray, ListArray, MapArray,
    StructArray, Utf8ViewArray, new_empty_array,
};
use polars_arrow::datatypes::{ArrowDataType as Arrow, Field as ArrowField};
use polars_arrow::match_integer_type;
use polars_buffer::Buffer;
use polars_core::prelude::*;
use polars_io::prelude::ParquetWriter;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, PageReader, RowGroupMetadata, column_iter_to_arrays,
    infer_schema, read_metadata,
};
use rayon::prelude::*;
use reins_script::Problem;
use reins_script::wording::listed;
use reins_table::{Column, Table};

use crate::format::{FileFormat, OutputFormat, ReadResult, Reader, Sink, WriteOptions, Writer};
use crate::found::{FoundTable, Notice};
use crate::layout::names;
use crate::message::bad_file;
use crate::render::typed_columns;
use crate::request::ReadRequest;
use crate::{budget, limits};

/// The memory that a value, a row and an item of a list take.
const VALUE_BYTES: usize = 16;
const ROW_BYTES: usize = 64;
const ITEM_BYTES: usize = 160;

pub const FORMAT: FileFormat = FileFormat {
    name: "parquet",
    extensions: &["parquet"],
    reader: Reader::Binary { sniff, read },
    outputs: &[OutputFormat {
        name: "parquet",
        extensions: &["parquet"],
        writer: Writer::OneTable(write),
    }],
};

/// Text may start with `PAR1` too, so a control byte must follow it, or the file must end with it.
fn sniff(bytes: &[u8]) -> bool {
    matches!(
        bytes.strip_prefix(b"PAR1"),
        Some([0..=0x1f, ..] | [.., b'P', b'A', b'R', b'1'])
    )
}

fn write(out: Sink, table: &Table, _: &WriteOptions) -> io::Result<()> {
    let columns = (table.columns().par_iter().zip(typed_columns(table))).map(|(column, values)| {
        values
            .series()
            .with_name(column.name().into())
            .into_column()
    });
    let mut frame = DataFrame::new(table.height(), columns.collect()).map_err(io::Error::other)?;
    ParquetWriter::new(out)
        .finish(&mut frame)
        .map(|_| ())
        .map_err(io::Error::other)
}

fn damaged(error: PolarsError) -> Problem {
    bad_file(format!(
        "It is damaged, or uses a part of Parquet that Reins does not read ({error})."
    ))
}

fn read(bytes: Buffer<u8>, request: &ReadRequest) -> ReadResult {
    let metadata = read_metadata(&mut Cursor::new(&bytes[..])).map_err(damaged)?;
    let (schema, groups) = (
        infer_schema(&metadata).map_err(damaged)?,
        &metadata.row_groups,
    );
    let sum = |size: fn(&RowGroupMetadata) -> usize| {
        groups.iter().map(size).fold(0, usize::saturating_add)
    };
    limits::check_unpacked_size(
        sum(RowGroupMetadata::total_byte_size) as u64,
        limits::unpacked_size_limit(bytes.len()),
    )?;
    limits::check_dimensions(sum(RowGroupMetadata::num_rows), schema.len(), bytes.len())?;
    let fields = schema.iter_values().map(values::as_read).collect_vec();
    let held = budget::claim(sum(estimate_memory))?;
    let arrays: Vec<_> = fields
        .par_iter()
        .map(|field| read_arrays(&bytes, groups, field))
        .collect::<PolarsResult<_>>()
        .map_err(damaged)?;
    // A text that the file holds once is about to be copied for each row that has it.
    let text: usize = (arrays.iter().flatten().map(|array| text_bytes(&**array))).sum();
    limits::check_bytes(text as u64)?;
    drop(held);
    let _claim = budget::claim(text * (budget::TEXT_FACTOR + 1) + sum(estimate_memory) / 2)?;
    let columns: Vec<_> = (fields.par_iter().zip(arrays))
        .map(|(field, arrays)| values::to_columns(field, arrays).map_err(|_| field.name.clone()))
        .collect();
    let (columns, unread): (Vec<_>, Vec<_>) = columns.into_iter().partition_result();
    let unread = (!unread.is_empty()).then(|| {
        Notice::new(format!(
            "Left out {}, of a type that Reins does not read.",
            listed(unread)
        ))
    });
    let columns: Vec<Column> = columns.concat();
    let header = columns
        .iter()
        .map(|column| column.name().to_owned())
        .collect_vec();
    if !columns.iter().map(Column::len).all_equal() {
        return Err(bad_file("It is damaged: its columns differ in length."));
    }
    let (names, renamed) = names::make_unique(&header);
    let table = Table::new(
        names
            .iter()
            .zip(columns)
            .map(|(name, column)| column.with_name(name))
            .collect(),
    );
    let zoned = fields
        .iter()
        .filter(|field| matches!(field.dtype(), Arrow::Timestamp(_, Some(_))))
        .map(|field| &field.name)
        .collect_vec();
    let zoned = (!zoned.is_empty())
        .then(|| Notice::new(format!("The times in {} are in UTC.", listed(zoned))));
    Ok(vec![FoundTable {
        has_declared_types: true,
        notices: renamed.into_iter().chain(zoned).chain(unread).collect(),
        ..FoundTable::new(request.name, table, request.options)
    }])
}

fn estimate_memory(group: &RowGroupMetadata) -> usize {
    let of_chunk = |chunk: &ColumnChunkMetadata| {
        let is_list = chunk.descriptor().descriptor.max_rep_level > 0;
        (chunk.num_values() as usize).saturating_mul(if is_list { ITEM_BYTES } else { VALUE_BYTES })
    };
    let rows = group.num_rows().saturating_mul(ROW_BYTES);
    (group.parquet_columns().iter().map(of_chunk))
        .chain([group.total_byte_size(), rows])
        .fold(0, usize::saturating_add)
}

fn text_bytes(array: &dyn Array) -> usize {
    let any = array.as_any();
    if let Some(text) = any.downcast_ref::<Utf8ViewArray>() {
        text.total_bytes_len()
    } else if let Some(binary) = any.downcast_ref::<BinaryViewArray>() {
        binary.total_bytes_len()
    } else if let Some(list) = any.downcast_ref::<ListArray<i64>>() {
        text_bytes(&**list.values())
    } else if let Some(list) = any.downcast_ref::<FixedSizeListArray>() {
        text_bytes(&**list.values())
    } else if let Some(map) = any.downcast_ref::<MapArray>() {
        text_bytes(&**map.field())
    } else if let Some(nested) = any.downcast_ref::<StructArray>() {
        (nested.values().iter().map(|inner| text_bytes(&**inner))).sum()
    } else if let Arrow::Dictionary(key, ..) = array.dtype() {
        match_integer_type!(key, |$Key| {
            any.downcast_ref::<DictionaryArray<$Key>>().map_or(0, |coded| {
                text_bytes(&**coded.values()) / coded.values().len().max(1) * coded.len()
            })
        })
    } else {
        0
    }
}

fn read_arrays(
    bytes: &Buffer<u8>,
    groups: &[RowGroupMetadata],
    field: &ArrowField,
) -> PolarsResult<Vec<ArrayRef>> {
    let mut arrays = Vec::new();
    for group in groups {
        let chunks = group
            .columns_under_root_iter(&field.name)
            .into_iter()
            .flatten()
            .map(|chunk| {
                let range = chunk.byte_range();
                let pages = PageReader::new(
                    Cursor::new(
                        bytes
                            .clone()
                            .sliced(range.start as usize..range.end as usize),
                    ),
                    chunk,
                    Vec::new(),
                    limits::MOST_BYTES,
                );
                (
                    BasicDecompressor::new(pages, Vec::new()),
                    &chunk.descriptor().descriptor.primitive_type,
                )
            });
        let (pages, types) = chunks.unzip();
        arrays.extend(column_iter_to_arrays(pages, types, field.clone(), None)?.0);
    }
    if arrays.is_empty() {
        let has_no_array = matches!(field.dtype(), Arrow::Interval(_));
        arrays.push(new_empty_array(if has_no_array {
            Arrow::Null
        } else {
            field.dtype().clone()
        }));
    }
    Ok(arrays)
}
