"""Scores the tiles of one chromosome."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from hicdelta.arrays import Floats
from hicdelta.differential.scores import Scores
from hicdelta.features.contacts.cells import fit_cells
from hicdelta.features.contacts.grid import MOST_REACH
from hicdelta.features.contacts.tiles import LEAST_CONTACTS, overdispersion, tile_scores, tile_table


def score_within(
    libraries: Iterable[sparse.csr_array], chrom: str, length: int, resolution: int, reach: int = MOST_REACH
) -> Scores:
    """Scores each tile that has contacts enough. The choice is by the pool, so it cannot bias a test.

    Args:
        libraries: Each library's upper triangle of counts, in turn.
        chrom: The chromosome's name.
        length: Its length in bp.
        resolution: The bin size in bp.
        reach: That of the `TileGrid`.

    Returns:
        Tiles × libraries, with the features of `tile_table`.
    """
    cells = fit_cells(libraries, resolution, reach)
    copies = overdispersion(cells.observed, cells.expected)

    def by_tile(values: Floats) -> Floats:
        by_cell = np.zeros(cells.grid.starts[-1], np.float32)
        by_cell[cells.places] = values / copies
        return cells.grid.tile_sums(by_cell)

    chosen = by_tile(cells.observed.mean(axis=0)) >= LEAST_CONTACTS
    level, shape, *box = cells.grid.tiles(chosen)
    tiles = tile_table(
        chrom, chrom, resolution << level, shape, np.minimum(np.array(box) * resolution, length)
    )
    observed, expected = ((by_tile(row)[chosen] for row in each) for each in (cells.observed, cells.expected))
    return tile_scores(tiles, observed, expected)
