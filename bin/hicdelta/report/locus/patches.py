"""The maps around pairs of anchors that no triangle shows: on two chromosomes, or very far apart."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from hicdelta.io.maps import ContactMap
from hicdelta.parallel import parallel_map
from hicdelta.report import features
from hicdelta.report.locus import maps, rectangles
from hicdelta.report.locus.tiles import MOST_BYTES, coded, pixel_sizes
from hicdelta.report.payload import pack, within_room
from hicdelta.report.run import Run

ROOM = 2_500_000  # bytes
SIDE = 36  # pixels
MOST_WIDTHS = 50  # in the triangle of a longer pair, an anchor is half a pixel


def need_patches(rows: pd.DataFrame, chromsizes: Mapping[str, int]) -> pd.Series:
    """The pairs that lie beyond even a whole chromosome's triangle, and calls too small to see in theirs."""
    length = rows["end"] - rows["start"]
    is_small = features.is_called(rows) & (length > MOST_WIDTHS * (rows["end1"] - rows["start1"]))
    is_long = length > maps.DEPTH_SHARE * rows["chrom"].map(chromsizes)
    return is_small | is_long | (rows["chrom1"].astype(str) != rows["chrom2"].astype(str))


def patches(run: Run, pairs: pd.DataFrame) -> tuple[dict[str, str], int]:
    """Packed by the pairs' places, for as many of the first as fit; and how many calls that leaves out."""
    opened = {group: found for group in run.groups if (found := run.files.map(group))}
    pairs = pairs.assign(place=features.places(pairs)).drop_duplicates("place")
    wanted = pairs.head(int(ROOM / (MOST_BYTES * SIDE**2 * len(opened))) if opened else 0)
    sources = list(opened.values())
    between = cache(lambda size: rectangles.Between(sources, list(run.plan.chromsizes), size))
    finest = min(pixel_sizes(run, sources).values())
    is_within = wanted["chrom2"].astype(str) == wanted["chrom"]
    sizes = np.where(wanted["end1"] - wanted["start1"] < run.bin_size, finest, run.bin_size)
    sizes[~is_within] = _between_size(sources, wanted[~is_within])
    # Those between chromosomes take longest, and so come first.
    readings = wanted.assign(size=sizes, is_within=is_within)[sizes > 0].groupby(
        ["is_within", "chrom", "size"]
    )

    def of_one_reading(rows: pd.DataFrame) -> dict[str, str]:
        chrom, size = rows["chrom"].iloc[0], int(rows["size"].iloc[0])
        cuts: dict[str, list] = {place: [] for place in rows["place"]}
        blocks: Iterator[tuple[str, rectangles.BalancedBlock]]
        if rows["is_within"].iloc[0]:
            blocks = ((chrom, rectangles.within(each)) for each in maps.comparable(sources, chrom, size))
        else:
            blocks = between(size).blocks(chrom, list(rows["chrom2"].unique()))
        for other, block in blocks:
            for row in rows[rows["chrom2"] == other].itertuples():
                cuts[str(row.place)].append(_cut(block, row, size))
        return {place: _packed(list(opened), own) for place, own in cuts.items()}

    made = ChainMap(*parallel_map(of_one_reading, [rows for _, rows in readings], run.threads))
    kept = within_room(((f"patch/{place}", made[place]) for place in wanted["place"] if place in made), ROOM)
    return kept, int((features.is_called(pairs) & ~("patch/" + pairs["place"]).isin(list(kept))).sum())


def _between_size(sources: Sequence[ContactMap], rows: pd.DataFrame) -> int:
    """The coarsest bins between chromosomes that all maps give, and show the narrowest anchor; or 0."""
    stored = {size for each in sources for size in each.between_resolutions}
    sizes = sorted(size for size in stored if all(each.gives_between(size) for each in sources))
    narrowest = (rows["end1"] - rows["start1"]).min()
    return max((size for size in sizes if 4 * size <= narrowest), default=next(iter(sizes), 0))


def _cut(block: rectangles.BalancedBlock, pair: Any, size: int) -> tuple[dict[str, Any], maps.Cut]:
    """A pair's frame, and its pixels."""
    anchors = (pair.start1, pair.end1), (pair.start2, pair.end2)
    factor = -(-3 * max(end - start for start, end in anchors) // (SIDE * size))
    firsts = [
        max(min((start + end) // 2 // (factor * size) - SIDE // 2, -(-bins // factor) - SIDE), 0)
        for (start, end), bins in zip(anchors, map(len, block.unmasked), strict=True)
    ]
    rows, columns = (range(first, first + SIDE) for first in firsts)
    return {"step": factor * size, "side": SIDE, "firsts": firsts}, block.cut(rows, columns, factor)


def _packed(groups: Sequence[str], framed: Sequence[tuple[dict[str, Any], maps.Cut]]) -> str:
    """Each map at the depth and with the decay of the one that is shallowest here."""
    cuts = [cut for _, cut in framed]
    shallowest = min(cuts, key=lambda cut: cut.expected.sum() or np.inf)
    squares = np.array([maps.matched(shallowest, cut) for cut in cuts])
    usual = round(float(squares[np.isfinite(squares)].sum() / max(np.isfinite(squares).sum(), 1)), 3)
    coded_maps = {group: coded(own, usual) for group, own in zip(groups, squares, strict=True)}
    return pack(framed[0][0] | {"usual": usual, "maps": coded_maps})
