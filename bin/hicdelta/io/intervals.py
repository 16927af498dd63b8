"""The user's TADs, peaks, genes, structural variants and tracks. The format is told from the content."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hicdelta.contacts.genome import Chromsizes, respelled
from hicdelta.errors import InputError
from hicdelta.io.boundaries import POSITION, boundaries_in, boundary_heading, tads_in
from hicdelta.io.gtf import GTF_ROW, Interval, Lines, gtf_genes
from hicdelta.io.interval_layout import (
    TOPDOM_TAGS,
    UNKNOWN_ANCHOR,
    Layout,
    data_lines,
    find_layout,
    first_lines,
    not_an_interval,
)
from hicdelta.io.tables import MAX_ROWS
from hicdelta.io.text import cells, numbers, position
from hicdelta.io.variants import vcf_variants

TAD_HEADINGS = "tag name"
# The scores of hicdelta, cooltools and others, where they do not stand fourth.
VALUE_HEADINGS = r"value score signal e1 pc1 log2_insulation_score_\d+ effect"


def read_intervals(path: Path, chromsizes: Chromsizes | None = None) -> pd.DataFrame:
    """Columns chrom, start, end (0-based, half-open) and name (NA where the file has none).

    With `chromsizes`, chromosomes take its spelling; rows on other chromosomes stay as they are.
    Of an insulation table, only the bins that are boundaries count.
    """
    return intervals_by_row(path, chromsizes).reset_index(drop=True)


def read_tads(path: Path, chromsizes: Chromsizes | None = None) -> pd.DataFrame:
    """As `read_intervals`. A list of boundaries gives the spans between them."""
    return tads_in(_labelled_intervals(path, chromsizes, TAD_HEADINGS))


def read_track(path: Path, chromsizes: Chromsizes | None = None) -> pd.DataFrame:
    """A bedGraph, or a table of scores: columns chrom, start, end and value, which is NaN for NA."""
    table = _labelled_intervals(path, chromsizes, VALUE_HEADINGS, boundaries=False)
    table["value"] = numbers(table.pop("name"), path)
    if table["value"].isna().all():
        raise InputError(f"{path} holds no values", "Give a bedGraph: chrom, start, end and a number")
    return table.reset_index(drop=True)


def intervals_by_row(path: Path, chromsizes: Chromsizes | None) -> pd.DataFrame:
    """As `read_intervals`, indexed by the number of the line that each came from."""
    table = _labelled_intervals(path, chromsizes, "")
    boundaries = boundaries_in(table)
    return (table if boundaries is None else boundaries)[["chrom", "start", "end", "name"]]


def cells_under(heading: str, path: Path) -> dict[int, str]:
    """A further column of a table of intervals, by the number of the line. Empty if no header names it."""
    head = first_lines(path)
    if _annotation_reader(head):
        return {}
    first_row, layout = find_layout(path, head)
    if heading not in layout.headings:
        return {}
    return {
        number: dict(zip(layout.headings, cells(line, layout.separator), strict=False)).get(heading, "")
        for number, line in data_lines(path, first_row)
    }


def _annotation_reader(head: list[tuple[int, str]]) -> Callable[[Path, Lines], Iterable[Interval]] | None:
    if head and head[0][1].startswith("##fileformat=VCF"):
        return vcf_variants
    return gtf_genes if any(GTF_ROW.match(line) for _, line in head) else None


def _labelled_intervals(
    path: Path, chromsizes: Chromsizes | None, preferred: str, *, boundaries: bool = True
) -> pd.DataFrame:
    """`name` is the first column whose heading matches a `preferred` pattern, or else the usual one.

    With `boundaries`, the column that marks them is read in its place, under its own heading.
    """
    head = first_lines(path)
    if read := _annotation_reader(head):
        return _as_table(read(path, data_lines(path)), path, chromsizes)

    first_row, layout = find_layout(path, head)
    marker = boundary_heading(layout.headings) if boundaries else None
    patterns = [marker] if marker else preferred.split()
    matching = [i for each in patterns for i, key in enumerate(layout.headings) if re.fullmatch(each, key)]
    layout = replace(layout, name=tuple(matching[:1]) or layout.name)
    table = _as_table(_tabular(path, data_lines(path, first_row), layout), path, chromsizes)
    if marker:
        marks = numbers(table["name"], path).fillna(table["start"]) if marker == POSITION else table["name"]
        table = table.assign(**{marker: marks}, name=pd.Series(index=table.index, dtype="str"))
    return table


def _as_table(intervals: Iterable[Interval], path: Path, chromsizes: Chromsizes | None) -> pd.DataFrame:
    found = list(itertools.islice(intervals, MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise InputError(f"{path} has more than {MAX_ROWS:,} intervals", "Merge or bin them first")
    types = {"row": "int64", "chrom": "str", "start": "int64", "end": "int64", "name": "object"}
    table = pd.DataFrame(found, columns=list(types)).astype(types).set_index("row")
    table["name"] = table["name"].astype("str").where(table["name"].notna())
    if len(wrong := table[(table["start"] > table["end"]) | (table["start"] < 0)]):
        raise InputError(
            f"{path}, row {wrong.index[0]}: no interval runs from {wrong['start'].iloc[0]} "
            f"to {wrong['end'].iloc[0]}",
            "Put the start before the end",
        )
    if "domain" in (names := set(table["name"].unique())) and names <= TOPDOM_TAGS:
        table = table[table["name"] == "domain"].copy()
    spelling = respelled(table["chrom"].unique(), chromsizes or {})
    table["chrom"] = table["chrom"].map(spelling).astype("str")
    return table


def _tabular(path: Path, lines: Lines, layout: Layout) -> Iterator[Interval]:
    for number, line in lines:
        row = cells(line, layout.separator)
        if len(row) < 3:  # typed by hand, with spaces in one row and tabs in the next
            row = line.split()
        name = "".join(row[i] for i in layout.name if i < len(row) and row[i] != ".")
        anchors = []
        for columns in filter(None, (layout.first, layout.second)):
            chrom, *ends = (row[i] if i < len(row) else "" for i in columns)
            if layout.second and [chrom, *ends] == UNKNOWN_ANCHOR:
                continue
            start, end = map(position, ends)
            if not chrom or start is None or end is None:
                raise not_an_interval(path, number, line)
            anchors.append((chrom, start - layout.origin, end))
        if len(anchors) == 2 and anchors[0][0] == anchors[1][0]:
            chroms, starts, stops = zip(*anchors, strict=True)
            anchors = [(chroms[0], min(starts), max(stops))]
        for anchor in anchors:
            yield number, *anchor, None if name in ("", "NA") else name
