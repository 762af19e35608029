"""python with_pandas.py clean|report OUTPUT INPUT..."""

import sys

import pandas as pd


def clean(output: str, orders_file: str) -> None:
    orders = pd.read_csv(orders_file, dtype={"customer_id": "str"})
    orders = orders.dropna(subset=["amount", "quantity", "rating"], thresh=2)
    mean = round(orders["amount"].mean(), 2)
    # Duplicates go before the work on text, which then has fewer rows to do.
    orders = orders.drop_duplicates("order_id")
    orders = orders.assign(
        email=orders["email"].str.strip().str.lower(),
        phone=orders["phone"].str.replace(r"\D", "", regex=True),
        amount=orders["amount"].fillna(mean),
    )
    orders[["first", "last"]] = orders["contact"].str.split(" ", n=1, expand=True)
    orders.sort_values("order_id").to_csv(output, index=False)


def report(output: str, orders_file: str, customers_file: str) -> None:
    orders = pd.read_csv(orders_file, usecols=["customer_id", "category", "amount"], dtype={"customer_id": "str"})
    customers = pd.read_csv(customers_file, usecols=["customer_id", "region"], dtype={"customer_id": "str"})
    joined = orders.merge(customers, how="left", on="customer_id")
    joined.groupby(["region", "category"])["amount"].sum().unstack().to_csv(output)


if __name__ == "__main__":
    workload, *files = sys.argv[1:]
    (clean if workload == "clean" else report)(*files)
