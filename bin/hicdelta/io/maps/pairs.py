"""Text maps with one read pair in each row."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from hicdelta.arrays import Bools
from hicdelta.errors import damaged
from hicdelta.io.maps.columns import NAME, NUMBER, Head, floats
from hicdelta.io.maps.spool import Spool, SpooledMap
from hicdelta.io.text import position


@dataclass(frozen=True)
class PairColumns:
    """Which column holds what, counting from 0."""

    ends: tuple[int, int, int, int]  # chrom1, pos1, chrom2, pos2
    pair_type: int | None = None  # pairtools'
    score: int | None = None  # how many contacts the row stands for
    mapq: tuple[int, ...] = ()


# By the shape of a row, as `Head.shape` spells it.
LAYOUTS = {
    r"..n.nss.*": PairColumns((1, 2, 3, 4)),  # 4DN
    r"..ns.ns.*": PairColumns((1, 2, 4, 5)),  # HiC-Pro's valid pairs
    r".ns.ns": PairColumns((0, 1, 3, 4)),
    r"[ns].nn[ns].nnn[ws][ws]n[ws].*": PairColumns((1, 2, 5, 6), mapq=(8, 11)),  # Juicer's long format
    r".[ns].n.[ns].n.nn": PairColumns((2, 3, 6, 7), mapq=(9, 10)),  # its medium one
    r"[ns].nn[ns].nn": PairColumns((1, 2, 5, 6)),  # its short one, without and with a score
    r"[ns].nn[ns].nnn": PairColumns((1, 2, 5, 6), score=8),
    r".n.n": PairColumns((0, 1, 2, 3)),  # its shortest, likewise
    r".n.nn": PairColumns((0, 1, 2, 3), score=4),
}
STRANDS = {"0", "1", "16", "+", "-"}


def pair_columns(head: Head) -> PairColumns | None:
    """None if the rows are no read pairs."""
    shape = head.shape
    named = next((line.split()[1:] for line in head.above if line.startswith("#columns:")), [])
    if len(shape) >= 5 and (named or any(line.startswith("## pairs format") for line in head.above[:1])):
        has_type = "pair_type" in named[: len(shape)]
        return PairColumns((1, 2, 3, 4), named.index("pair_type") if has_type else None)
    columns = next((each for pattern, each in LAYOUTS.items() if re.fullmatch(pattern, shape)), None)
    if columns is None or (not {"s"} & set(shape) and not _is_juicers(head, columns)):
        return None
    has_type = columns.ends == (1, 2, 3, 4) and shape[7:8] == "w" and len(head.rows[0][7]) == 2
    return replace(columns, pair_type=7) if has_type else columns


def _is_juicers(head: Head, columns: PairColumns) -> bool:
    """With numbers for strands and chromosomes, its rows are shaped like those of a small dense matrix."""
    width = len(head.rows[0])
    rows = [row for row in head.rows if len(row) == width]
    chrom1, pos1, chrom2, pos2 = columns.ends
    strands = {row[chrom - 1] for row in rows for chrom in (chrom1, chrom2)} if chrom1 else set()
    positions = [position(row[at]) for row in rows for at in (pos1, pos2)]
    is_square = len(head.rows) in range(width - 4, width + 1) and "w" not in head.shape[1:]
    has_cis = any(row[chrom1] == row[chrom2] for row in rows)
    return strands <= STRANDS and None not in positions and has_cis and not is_square


def read_pairs(head: Head, columns: PairColumns) -> SpooledMap:
    """Positions count from 1. Unmapped reads, duplicates and, as in Juicer's maps, MAPQ 0 are left out."""
    kinds = dict(zip(columns.ends, [NAME, NUMBER] * 2, strict=True)) | dict.fromkeys(columns.mapq, NUMBER)
    if columns.pair_type is not None:
        kinds[columns.pair_type] = NAME
    if columns.score is not None:
        kinds[columns.score] = NUMBER
    spool = Spool(head.path, mirrored=False)
    for arrays in head.batches(kinds):
        batch = dict(zip(kinds, arrays, strict=True))
        chrom1, pos1, chrom2, pos2 = (batch[column] for column in columns.ends)
        dropped = _equals(chrom1, "!") | _equals(chrom2, "!")
        if columns.pair_type is not None:
            dropped |= _equals(batch[columns.pair_type], "DD")
        for column in columns.mapq:
            dropped |= floats(batch[column]) == 0
        kept = ~dropped if dropped.any() else slice(None)
        at1, at2 = (np.maximum(head.positions(each)[kept] - 1, 0) for each in (pos1, pos2))
        codes1, codes2 = (spool.codes_of(each)[kept] for each in (chrom1, chrom2))
        values = np.ones(len(at1), np.uint8) if columns.score is None else floats(batch[columns.score])[kept]
        spool.add(codes1, at1, codes2, at2, values)
    return SpooledMap(spool, 1, _declared_sizes(head) or None)


def _declared_sizes(head: Head) -> dict[str, int]:
    declared = [line.split()[1:] for line in head.above if line.startswith("#chromsize:")]
    sizes = {words[0]: size for words in declared if len(words) == 2 and (size := position(words[1]))}
    if len(sizes) < len(declared):
        raise damaged(head.path, "a #chromsize line is repeated or has no length")
    return sizes


def _equals(names: pa.DictionaryArray, name: str) -> Bools:
    return names.indices.to_numpy() == names.dictionary.index(name).as_py()
