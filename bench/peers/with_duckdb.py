"""python with_duckdb.py clean|report OUTPUT INPUT..."""

import sys

import duckdb


def quote(path: str) -> str:
    return "'" + path.replace("'", "''") + "'"


def clean(output: str, orders_file: str) -> None:
    # A table reads the file once for its three uses, and its rowid keeps the file's order.
    duckdb.execute(rf"""
        CREATE TEMP TABLE orders AS
        FROM read_csv({quote(orders_file)})
        WHERE (amount IS NULL)::INT + (quantity IS NULL)::INT + (rating IS NULL)::INT < 2;

        COPY (
            SELECT
                * REPLACE (
                    lower(trim(email)) AS email,
                    regexp_replace(phone, '\D', '', 'g') AS phone,
                    ifnull(amount, (SELECT round(avg(amount), 2) FROM orders)) AS amount
                ),
                split_part(contact, ' ', 1) AS first,
                split_part(contact, ' ', 2) AS last
            FROM orders
            WHERE rowid IN (SELECT min(rowid) FROM orders GROUP BY order_id)
            ORDER BY order_id
        ) TO {quote(output)} (FORMAT csv)
    """)


def report(output: str, orders_file: str, customers_file: str) -> None:
    # PIVOT reads its source twice, first to find the columns, so it is given the small table of totals.
    duckdb.execute(f"""
        CREATE TEMP TABLE totals AS
        SELECT region, category, sum(amount) AS total
        FROM read_csv({quote(orders_file)})
        LEFT JOIN read_csv({quote(customers_file)}) USING (customer_id)
        GROUP BY region, category;

        COPY (PIVOT totals ON category USING first(total) ORDER BY region) TO {quote(output)} (FORMAT csv)
    """)


if __name__ == "__main__":
    workload, *files = sys.argv[1:]
    (clean if workload == "clean" else report)(*files)
