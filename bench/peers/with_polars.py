"""python with_polars.py clean|report OUTPUT INPUT..."""

import sys

import polars as pl


def scan(file: str) -> pl.LazyFrame:
    # The ids have leading zeros.
    return pl.scan_csv(file, schema_overrides={"customer_id": pl.String})


def clean(output: str, orders_file: str) -> None:
    blanks = pl.sum_horizontal(pl.col("amount", "quantity", "rating").is_null())
    amount = pl.col("amount")
    (
        scan(orders_file)
        .filter(blanks < 2)
        .with_columns(
            pl.col("contact").str.splitn(" ", 2).struct.rename_fields(["first", "last"]).alias("names"),
            email=pl.col("email").str.strip_chars().str.to_lowercase(),
            phone=pl.col("phone").str.replace_all(r"\D", ""),
            amount=amount.fill_null(amount.mean().round(2)),
        )
        .unnest("names")
        .unique("order_id", keep="first")
        .sort("order_id")
        .sink_csv(output)
    )


def report(output: str, orders_file: str, customers_file: str) -> None:
    (
        scan(orders_file)
        .join(scan(customers_file), how="left", on="customer_id")
        .group_by("region", "category")
        .agg(pl.sum("amount"))
        .collect()
        .pivot(on="category", index="region", values="amount", sort_columns=True)
        .sort("region")
        .write_csv(output)
    )


if __name__ == "__main__":
    workload, *files = sys.argv[1:]
    (clean if workload == "clean" else report)(*files)
