"""Finds which columns of a BED-like file hold the chromosome, the start, the end and the name."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hicdelta.errors import InputError, excerpt
from hicdelta.io.text import SEPARATORS, cells, column_key, numbered_lines, position, without_summaries

LINES_TO_JUDGE_BY = 1000
NOT_DATA = re.compile(r"""[\s,;|"]*($|#|(track|browser)\b|sep=)""")
UNKNOWN_ANCHOR = [".", "-1", "-1"]  # in BEDPE
STRANDS = {"+", "-", "++", "+-", "-+", "--", "."}
TOPDOM_TAGS = {"domain", "gap", "boundary"}
SV_TYPE = re.compile(r"<?(del|dup|inv|ins|tra|bnd|cnv)(etion|lication|ersion|ertion|nslocation)?>?", re.I)
HEADINGS = {
    "chrom": "chrom chr chromosome seqnames seqname chrom1 chr1 chromosome_scaffold_name chromosome_name "
    "chromosome1 seqnames1 bin1_chr",
    "start": "start chromstart start1 x1 from_coord from pos1 txstart gene_start_bp start_position start_bp "
    "bin1_start",
    "end": "end chromend end1 x2 to_coord to stop pos2 txend gene_end_bp end_position end_bp bin1_end",
    "chrom2": "chrom2 chr2 chromosome2 seqnames2 bin2_chromosome bin2_chr",
    "start2": "start2 y1 bin2_start",
    "end2": "end2 y2 bin2_end",
    "name": "svtype sv_type svclass gene_name gene_symbol symbol gene name2 tag type name",
}


@dataclass(frozen=True)
class Layout:
    """Which cell holds what."""

    separator: str
    first: tuple[int, ...] = (0, 1, 2)  # chrom, start, end
    second: tuple[int, ...] = ()  # the same for BEDPE's second anchor
    name: tuple[int, ...] = (3,)  # joined, as two strands make one SV type
    origin: int = 0
    headings: tuple[str, ...] = ()  # as `column_key` spells them


AFTER_ROW_NUMBER = Layout("\t", (1, 2, 3), name=(4,))


def first_lines(path: Path) -> list[tuple[int, str]]:
    """Those that the format is told by, with their numbers."""
    return list(itertools.islice(without_summaries(numbered_lines(path)), LINES_TO_JUDGE_BY))


def data_lines(path: Path, first_row: int = 1) -> Iterator[tuple[int, str]]:
    """From `first_row` on, without blank rows, comments, totals and repeats of the header above it."""
    header = None
    for number, line in without_summaries(numbered_lines(path)):
        if number < first_row:
            header = line if line.strip() else header
        elif line != header and not NOT_DATA.match(line):
            yield number, line


def find_layout(path: Path, head: Sequence[tuple[int, str]]) -> tuple[int, Layout]:
    """The number of the first line that may be data, and how to read it.

    A line above it is a title only if nothing in it looks like a coordinate, so a mistyped first row
    is refused and not dropped.
    """
    data = [(number, line) for number, line in head if not NOT_DATA.match(line)]
    first = next(((n, s) for n, line in data for s in SEPARATORS if _looks_like_data(cells(line, s))), None)
    first_row, separator = first or (len(head) + 1, None)
    for number, line in reversed(head[: first_row - 1]):
        if named := next(filter(None, (_named_layout(line, s) for s in SEPARATORS)), None):
            rows = [cells(text, separator or named.separator) for n, text in data if n > number]
            if line.startswith("#") and not all(_fits(named, row) for row in rows[:1]):
                continue  # only a comment
            if len(cells(line, named.separator)) == min(map(len, rows), default=0) - 1 and _are_numbered(
                rows
            ):
                named = _named_layout(f"row{named.separator}{line}", named.separator) or named
            return number + 1, _with_name(replace(named, separator=separator or named.separator), rows)
    if separator is not None:
        return first_row, _plain_layout(separator, [cells(t, separator) for n, t in data if n >= first_row])
    if data:
        raise not_an_interval(path, *data[0])
    return 1, Layout("\t")


def _looks_like_data(row: Sequence[str]) -> bool:
    is_number = [bool(re.fullmatch(r"-?\d[\d.,'’\s]*([eE]\+?\d+)?", cell)) for cell in row]
    in_a_row = any(a and b for a, b in itertools.pairwise(is_number))
    if len(row) < 3 or re.search("[\t,;]", row[0]):
        return False
    has_digits = any(re.match(r"-?\d", cell) for cell in row[1:3])
    return in_a_row or (has_digits and bool(re.search(r"\d|^chr|^.$", row[0])))


def _fits(layout: Layout, row: Sequence[str]) -> bool:
    if max(layout.first) >= len(row):
        return False
    anchor = [row[i] for i in layout.first]
    return anchor == UNKNOWN_ANCHOR or None not in map(position, anchor[1:])


def _are_numbered(rows: Sequence[list[str]]) -> bool:
    """R and pandas put a row's number first. With chromosomes named 1 and 2, that would pass for a BED."""
    return 1 < len(rows) == len({row[0] for row in rows}) and all(
        row[0].isdecimal() and _fits(AFTER_ROW_NUMBER, row) and not re.fullmatch(r"0|[\d,.e+]{3,}", row[1])
        for row in rows
    )


def _named_layout(line: str, separator: str) -> Layout | None:
    keys = [column_key(cell) for cell in cells(line.lstrip("# "), separator)]
    at = {
        role: tuple(keys.index(key) for key in spellings.split() if key in keys)[:1]
        for role, spellings in HEADINGS.items()
    }
    first, second = at["chrom"] + at["start"] + at["end"], at["chrom2"] + at["start2"] + at["end2"]
    if len(first) < 3:
        return None
    if at["chrom2"] and len(second) < 3:  # two breakpoints: chrom1 pos1 chrom2 pos2
        first, second = at["chrom"] + at["start"] * 2, at["chrom2"] + at["end"] * 2
    fourth = (3,) if first == (0, 1, 2) and not second and keys[3:4] != ["width"] else ()
    from_one = bool({"seqnames", "seqnames1", "gene_start_bp"} & set(keys))  # Bioconductor and BioMart
    second = second if len(second) == 3 else ()
    return Layout(separator, first, second, at["name"] or fourth, int(from_one), tuple(keys))


def _plain_layout(separator: str, rows: Sequence[list[str]]) -> Layout:
    if all(len(row) >= 7 and row[5] in TOPDOM_TAGS for row in rows):
        return Layout(separator, (0, 2, 4), name=(5,))
    if _are_numbered(rows):
        return replace(AFTER_ROW_NUMBER, separator=separator)
    paired = [row for row in rows if len(row) >= 6 and None not in (position(row[4]), position(row[5]))]
    bedpe = [
        row for row in paired if row[3] == row[0] or row[3].startswith("chr") or {"+", "-"} & {*row[9:10]}
    ]
    single = [row for row in rows if UNKNOWN_ANCHOR in (row[:3], row[3:6])]
    if 2 * (len(bedpe) + len(single)) > len(rows):
        return _with_name(Layout(separator, second=(3, 4, 5), name=()), rows)
    return Layout(separator)


def _with_name(layout: Layout, rows: Sequence[list[str]]) -> Layout:
    """BEDPE has no fixed column for an SV's type: it is one that holds types, or else the strands."""
    if not layout.second:
        return layout
    columns = list(zip(*rows, strict=False))
    types = [i for i, column in enumerate(columns) if any(map(SV_TYPE.fullmatch, column))]
    strands = [i for i, column in enumerate(columns) if set(column) <= STRANDS and set(column) != {"."}]
    return replace(layout, name=tuple(types[-1:] or strands[:2]) or layout.name)


def not_an_interval(path: Path, number: int, line: str) -> InputError:
    return InputError(
        f"{path}, row {number}: '{excerpt(line)}' is not a chromosome, a start and an end",
        "Write positions in full as whole numbers, such as 145835000, or start the row with # to skip it",
    )
