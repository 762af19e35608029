//! Parquet, whose columns come with their types. It is read as Arrow arrays, because a Polars
//! frame can hold structs and small integers only with features that slow every build.

use std::io::{self, Cursor};

use itertools::Itertools;
use polars_arrow::array::{
    Array, ArrayRef, BinaryViewArray, DictionaryArray, FixedSizeListArray, ListArray, MapArray,
    StructArray, Utf8ViewArray,
};
use polars_arrow::compute::utils::combine_validities_and;
use polars_arrow::datatypes::{ArrowDataType as Arrow, Field as ArrowField, TimeUnit as ArrowUnit};
use polars_arrow::match_integer_type;
use polars_buffer::Buffer;
use polars_compute::cast::cast_default;
use polars_core::prelude::*;
use polars_io::prelude::ParquetWriter;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, PageReader, RowGroupMetadata, column_iter_to_arrays,
    infer_schema, read_metadata,
};
use rayon::prelude::*;
use reins_script::wording::listed;
use reins_script::{Problem, Value};
use reins_table::{Column, Table, Values, build_text};
use serde_json::Value as Json;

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
    let fields = schema.iter_values().collect_vec();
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
        .map(|(field, arrays)| to_columns(field, arrays))
        .collect::<PolarsResult<_>>()
        .map_err(damaged)?;
    let (header, columns): (Vec<String>, Vec<Values>) = columns.into_iter().flatten().unzip();
    if !columns.iter().map(Values::len).all_equal() {
        return Err(bad_file("It is damaged: its columns differ in length."));
    }
    let (names, renamed) = names::make_unique(&header);
    let table = Table::new(
        names
            .iter()
            .zip(columns)
            .map(|(name, values)| Column::from_values(name, values))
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
        notices: renamed.into_iter().chain(zoned).collect(),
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
    let mut arrays = vec![polars_arrow::array::new_empty_array(field.dtype().clone())];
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
    Ok(arrays)
}

/// The columns that one field of the file gives.
fn to_columns(field: &ArrowField, arrays: Vec<ArrayRef>) -> PolarsResult<Vec<(String, Values)>> {
    let parts = arrays
        .into_iter()
        .map(|array| flatten_struct(field.name.to_string(), array))
        .collect_vec();
    let column = |(index, (name, _)): (usize, &(String, ArrayRef))| {
        let values = parts
            .iter()
            .map(|leaves| to_values(&*leaves[index].1))
            .collect::<PolarsResult<Vec<_>>>()?;
        Ok((name.clone(), Values::concat(&values)))
    };
    parts[0].iter().enumerate().map(column).collect()
}

/// The array itself or, if it is a struct, its fields under dotted names.
fn flatten_struct(name: String, array: ArrayRef) -> Vec<(String, ArrayRef)> {
    let Some(nested) = array.as_any().downcast_ref::<StructArray>() else {
        return vec![(name, array)];
    };
    let masked = |inner: &ArrayRef| match inner.dtype() {
        Arrow::Null => inner.clone(),
        _ => inner.with_validity(combine_validities_and(inner.validity(), nested.validity())),
    };
    nested
        .fields()
        .iter()
        .zip(nested.values())
        .flat_map(|(field, inner)| flatten_struct(format!("{name}.{}", field.name), masked(inner)))
        .collect()
}

fn to_values(array: &dyn Array) -> PolarsResult<Values> {
    let cast = |to: Arrow| Series::from_arrow(PlSmallStr::EMPTY, cast_default(array, &to)?);
    let series = match array.dtype() {
        Arrow::Null => return Ok(Values::blank(array.len())),
        Arrow::Boolean
        | Arrow::Date32
        | Arrow::Time32(_)
        | Arrow::Time64(_)
        | Arrow::Float64
        | Arrow::Decimal(_, ..=28) => cast(array.dtype().clone())?,
        Arrow::Int8
        | Arrow::Int16
        | Arrow::Int32
        | Arrow::Int64
        | Arrow::UInt8
        | Arrow::UInt16
        | Arrow::UInt32 => cast(Arrow::Int64)?,
        Arrow::UInt64 => cast(Arrow::UInt64)?
            .strict_cast(&DataType::Int64)
            .or_else(|_| cast(Arrow::Utf8View))?,
        // Widened directly, 0.1 would become 0.10000000149.
        Arrow::Float16 | Arrow::Float32 => cast(Arrow::Utf8View)?.cast(&DataType::Float64)?,
        Arrow::Timestamp(..) | Arrow::Date64 => {
            let unit = if let Arrow::Timestamp(unit, _) = array.dtype() {
                *unit
            } else {
                ArrowUnit::Millisecond
            };
            let moments = cast_default(
                &*cast_default(array, &Arrow::Int64)?,
                &Arrow::Timestamp(unit, None),
            )?;
            Series::from_arrow(PlSmallStr::EMPTY, moments)?
                .cast(&DataType::Datetime(TimeUnit::Microseconds, None))?
        }
        Arrow::Dictionary(key, ..) => {
            let (known, keys) = match_integer_type!(key, |$Key| {
                let coded = array.as_any().downcast_ref::<DictionaryArray<$Key>>().ok_or_else(|| polars_err!(ComputeError: "bad dictionary"))?;
                (to_values(&**coded.values())?, coded.keys_iter().map(|key| key.map(|key| key as u32)).collect::<IdxCa>())
            });
            known.series().take(&keys)?
        }
        Arrow::Duration(unit) => {
            let (counts, unit) = (
                Values::from_series(cast(Arrow::Int64)?),
                format!("{unit:?}").to_lowercase(),
            );
            build_text(array.len(), |row| {
                counts
                    .get(row)
                    .as_i64()
                    .map(|count| format!("{count} {unit}s"))
                    .unwrap_or_default()
                    .into()
            })
            .into_series()
        }
        Arrow::LargeList(_) | Arrow::FixedSizeList(..) | Arrow::Map(..) => {
            let cells = to_json_cells(array)?;
            build_text(array.len(), |row| {
                if cells[row].is_null() {
                    "".into()
                } else {
                    cells[row].to_string().into()
                }
            })
            .into_series()
        }
        Arrow::BinaryView | Arrow::Binary | Arrow::LargeBinary | Arrow::FixedSizeBinary(_) => {
            let binary = cast_default(array, &Arrow::BinaryView)?;
            let cell = |row: usize| {
                binary
                    .as_any()
                    .downcast_ref::<BinaryViewArray>()
                    .and_then(|binary| binary.get(row))
                    .unwrap_or_default()
            };
            let hex = |row: usize| {
                cell(row)
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect::<String>()
                    .into()
            };
            build_text(array.len(), |row| {
                str::from_utf8(cell(row)).map_or_else(|_| hex(row), Into::into)
            })
            .into_series()
        }
        _ => {
            let text = Values::from_series(cast(Arrow::Utf8View)?);
            build_text(array.len(), |row| text.str(row).unwrap_or_default().into()).into_series()
        }
    };
    Ok(Values::from_series(series))
}

/// Every cell as JSON, which is how a list is kept in one cell.
fn to_json_cells(array: &dyn Array) -> PolarsResult<Vec<Json>> {
    let any = array.as_any();
    let lists = |items: &dyn Array, bounds: Vec<usize>| {
        to_json_cells(items).map(|items| {
            bounds
                .windows(2)
                .map(|ends| Json::from(&items[ends[0]..ends[1]]))
                .collect_vec()
        })
    };
    let cells = if let Some(list) = any.downcast_ref::<ListArray<i64>>() {
        lists(
            &**list.values(),
            list.offsets().iter().map(|at| *at as usize).collect(),
        )?
    } else if let Some(list) = any.downcast_ref::<FixedSizeListArray>() {
        lists(
            &**list.values(),
            (0..=list.len()).map(|row| row * list.size()).collect(),
        )?
    } else if let Some(map) = any.downcast_ref::<MapArray>() {
        lists(
            &**map.field(),
            map.offsets().iter().map(|at| *at as usize).collect(),
        )?
    } else if let Some(nested) = any.downcast_ref::<StructArray>() {
        let members = nested
            .values()
            .iter()
            .map(|inner| to_json_cells(&**inner))
            .collect::<PolarsResult<Vec<_>>>()?;
        (0..nested.len())
            .map(|row| {
                nested
                    .fields()
                    .iter()
                    .zip(&members)
                    .map(|(field, cells)| (field.name.to_string(), cells[row].clone()))
                    .collect()
            })
            .collect()
    } else {
        let cell = |value: Value| match value {
            Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => {
                value.to_string().parse().unwrap_or_default()
            }
            other => other.to_string().into(),
        };
        to_values(array)?.iter().map(cell).collect()
    };
    Ok(cells
        .into_iter()
        .enumerate()
        .map(|(row, cell)| if array.is_null(row) { Json::Null } else { cell })
        .collect())
}
