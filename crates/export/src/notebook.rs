//! The notebook form, in nbformat 4.

use serde_json::{Value as Json, json};

use crate::dialect::{Cell, Dialect};

fn code(source: &str) -> Json {
    json!({ "cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": source.trim_end() })
}

/// Sentences stay comments: in a Markdown cell, a name could turn into a link or a picture.
pub(crate) fn write_notebook(dialect: &Dialect, cells: &[Cell]) -> String {
    let steps = cells
        .iter()
        .map(|cell| code(&format!("{}\n{}", dialect.comment(&cell.title), cell.code)));
    let cells: Vec<Json> = [code(&dialect.program(cells, ""))]
        .into_iter()
        .chain(steps)
        .collect();
    let kernel = json!({ "name": "python3", "display_name": "Python 3", "language": "python" });
    format!(
        "{:#}\n",
        json!({ "cells": cells, "metadata": { "kernelspec": kernel }, "nbformat": 4, "nbformat_minor": 4 })
    )
}
