"""Users' FISH distances and chromatin traces."""

from pathlib import Path

import pandas as pd

from hicdelta.contacts.genome import canonical
from hicdelta.errors import InputError, excerpt
from hicdelta.io.tables import read_user_table
from hicdelta.io.text import numbers, position

ALIASES = {
    "chrom": ["chr", "chromosome", "chrom1", "chr1"],
    "chrom2": ["chr2"],
    "start": ["chrom_start", "chromstart"],
    "end": ["chrom_end", "chromend"],
    "trace": ["trace_id", "chromosome_index", "chromosome_copy_number"],
    "segment": ["segment_index"],
    **{axis: [f"{axis}_nm", f"{axis}_um"] for axis in "xyz"},
    "distance": ["distance_nm", "distance_um", "distance_μm", "median_distance", "mean_distance"],
}
MAX_PROBES = 3_000  # on one chromosome


def read_distances(path: Path) -> pd.DataFrame:
    """Columns chrom, position1, position2 (the probes' middles) and measured. Repeats give their median."""
    table = read_user_table(path, ["chrom", "start1", "end1", "start2", "end2", "distance"], ALIASES)
    _require_filled(table, path)
    if "chrom2" in table:
        table = table[table["chrom"].map(canonical) == table["chrom2"].map(canonical)]
    middles = pd.concat([_middles(table, f"start{k}", f"end{k}", path) for k in "12"], axis=1)
    pairs = table[["chrom"]].assign(
        position1=middles.min(axis=1),
        position2=middles.max(axis=1),
        measured=numbers(table["distance"], path),
    )
    if (negative := pairs["measured"] < 0).any():
        raise InputError(f"{path}, row {negative.idxmax()}: the distance is negative", "Write NA if unknown")
    return pairs.dropna().groupby(["chrom", "position1", "position2"], as_index=False).median()


def read_traces(path: Path, first_segment: tuple[str, int, int] | None = None) -> pd.DataFrame:
    """Columns trace, chrom, position (the probe's middle), x, y and z.

    A table that only numbers its segments needs the locus of the first; the others follow end to end.
    """
    table = read_user_table(path, ["trace", "x", "y", "z"], ALIASES)
    _require_filled(table, path)
    if {"chrom", "start", "end"} <= set(table):
        table["position"] = _middles(table, "start", "end", path)
    elif "segment" in table and first_segment:
        chrom, start, end = first_segment
        segments = _whole_numbers(table["segment"], path)
        table = table.assign(
            chrom=chrom, position=(start + end) // 2 + (segments - segments.min()) * (end - start)
        )
    else:
        raise InputError(
            f"{path} does not say where its probes lie",
            "Add the columns chrom, start and end, or a column segment and the option --first-segment",
        )
    spots = table[["trace", "chrom", "position"]].assign(
        **{axis: numbers(table[axis], path) for axis in "xyz"}
    )
    spots = spots.dropna()
    if (spots.groupby("chrom")["position"].nunique() > MAX_PROBES).any():
        raise InputError(f"{path} has more than {MAX_PROBES:,} probes on a chromosome", "Give a part of it")
    return spots


def _require_filled(table: pd.DataFrame, path: Path) -> None:
    for name in table.columns.intersection(["trace", "chrom", "chrom2"]):
        if (empty := table[name] == "").any():
            raise InputError(f"{path}, row {empty.idxmax()}: {name} is empty", "Fill it in on every row")


def _middles(table: pd.DataFrame, start: str, end: str, path: Path) -> pd.Series:
    return (_whole_numbers(table[start], path) + _whole_numbers(table[end], path)) // 2


def _whole_numbers(column: pd.Series, path: Path) -> pd.Series:
    values = column.map({cell: position(cell) for cell in column.unique()})
    if (bad := values.isna()).any():
        raise InputError(
            f"{path}, row {bad.idxmax()}: '{excerpt(column[bad].iloc[0])}' is not a {column.name}",
            "Write it in full as a whole number, such as 18600000",
        )
    return values.astype("int64")
