"""Tells the text formats apart by their first rows."""

import re
from pathlib import Path

from hicdelta.errors import excerpt
from hicdelta.io.maps.base import ContactMap
from hicdelta.io.maps.columns import Head, not_a_map, read_head
from hicdelta.io.maps.dense import read_dense
from hicdelta.io.maps.listed import read_bg2, read_sparse
from hicdelta.io.maps.numbered import read_numbered
from hicdelta.io.maps.pairs import pair_columns, read_pairs
from hicdelta.io.source import bed_candidates, chromosome_in_name, is_bed, split_numbering


def open_text(path: Path, detail: str | None) -> ContactMap:
    head = read_head(path)
    shape = head.shape
    if shape.rstrip("w") == "nnn" and not any(head.rows[0][3:]):
        return _three_columns(head, detail)
    if columns := pair_columns(head):
        return read_pairs(head, columns)
    is_square = set(shape) == {"n"} and len(head.rows) == len(shape)
    if re.fullmatch(r".nn.nnn.?", shape) and not is_square and shape[:4] != "wnnn":
        return read_bg2(head)
    if re.fullmatch(r".{0,4}n{5,}w?", shape):
        return read_dense(head, detail)
    raise not_a_map(path, f" (its rows are like '{excerpt(' '.join(head.rows[0]))}')")


def _three_columns(head: Head, detail: str | None) -> ContactMap:
    """Two numbers of bins where there is a BED, and else two positions."""
    detail, first_number = split_numbering(detail)
    candidates = [Path(each) for each in bed_candidates(str(head.path), detail)]
    if detail and (is_bed(detail) or (Path(detail).exists() and not Path(detail).is_dir())):
        return read_numbered(head, next(filter(Path.exists, candidates), Path(detail)), first_number)
    if bed := next(filter(Path.is_file, candidates), None):
        return read_numbered(head, bed, first_number)
    return read_sparse(head, detail or chromosome_in_name(head.path.name))
