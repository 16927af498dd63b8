"""Rows of a sheet that share a sample's name are parts of one library: its lanes, or its chromosomes."""

import pandas as pd

from hicdelta.planning.problems import Problems


def rows_of_samples(sheet: pd.DataFrame) -> dict[int, list[int]]:
    """From each sample's first row to all its rows. A row with no name stands alone."""
    rows: dict[str | int, list[int]] = {}
    for row, name in sheet["sample"].items():
        rows.setdefault(name or row, []).append(row)
    return {own[0]: own for own in rows.values()}


def one_row_each(sheet: pd.DataFrame, label: str, problems: Problems) -> pd.DataFrame:
    """The sheet with only each sample's first row. Where its rows differ, as in a lane, a cell lists all."""
    rows = rows_of_samples(sheet)
    samples = sheet.loc[list(rows)].copy()
    for first, own in rows.items():
        name, condition = sheet.loc[first, ["sample", "condition"]]
        for row in own[1:]:
            if condition and sheet.loc[row, "condition"] not in ("", condition):
                problems.add(
                    f"{label}, row {row}, column sample",
                    f"The sample '{name}' is a duplicate of row {first}, but of another condition",
                    "Give each replicate its own name. Only a library's lanes or chromosomes share one",
                )
        for column in sheet.columns.drop("condition") if own[1:] else ():
            samples.loc[first, column] = " + ".join(filter(None, sheet.loc[own, column].unique()))
    return samples
