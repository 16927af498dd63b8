"""Pools of cells, which are the replicates of a cell type, and their pseudo-bulk maps."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from hicdelta.contacts.matrix import rows_of
from hicdelta.planning.ids import unique_ids

UNITS = ("donor", "batch")
RANDOM_POOLS = 4
CELLS_AT_ONCE = 256


def replicate_unit(cells: pd.DataFrame) -> str | None:
    """The column that defines replicates: `donor`, or else `batch`, if it has more than one value."""
    return next((name for name in UNITS if name in cells and cells[name].nunique() > 1), None)


def assign_pools(cells: pd.DataFrame, seed: int) -> pd.Series:
    """The id of each cell's pool: one for each type and donor.

    A cell's contacts come in clumps, so counting noise understates how two sets of cells differ. Where two
    types could meet without any replicate, each of them is therefore dealt into random pools.
    """
    unit = replicate_unit(cells)
    labels = cells[unit].copy() if unit else pd.Series("", cells.index)
    origins = labels.groupby(cells["cell_type"]).nunique()
    alone = origins.index[origins == 1]
    if len(alone) > 1 or len(origins) == len(alone):
        rng = np.random.default_rng(seed)
        for name in alone:
            members = cells["cell"][cells["cell_type"] == name].sort_values().index
            labels[members] = [f"pool{turn % RANDOM_POOLS + 1}" for turn in rng.permutation(len(members))]
    pairs = list(zip(cells["cell_type"], labels, strict=True))
    distinct = sorted(set(pairs))
    ids = dict(zip(distinct, unique_ids(["_".join(pair) for pair in distinct]), strict=True))
    return pd.Series([ids[pair] for pair in pairs], cells.index, "str")


def sample_sheet(cells: pd.DataFrame) -> pd.DataFrame:
    """A row for each pool, with the types in the table's order. Tests block on `batch` where they can."""
    unit = replicate_unit(cells)
    pools = cells.groupby("pool")
    sheet = pd.DataFrame({"condition": pools["cell_type"].first(), "cells": pools.size()})
    sheet.insert(1, "matrix", sheet.index + ".cool")
    if unit:
        sheet[unit] = sheet["batch"] = pools[unit].first()
    order = pd.Index(cells["cell_type"].unique()).get_indexer(sheet["condition"])
    return sheet.iloc[order.argsort(kind="stable")].rename_axis("sample").reset_index()


def summed(cells: Iterable[sparse.csr_array]) -> sparse.csr_array:
    """Adds one chromosome of one or more cells, many at once, since each addition copies the sum so far."""
    rest = iter(cells)
    total = next(rest)
    while batch := list(itertools.islice(rest, CELLS_AT_ONCE)):
        rows = np.concatenate([rows_of(cell) for cell in batch])
        columns = np.concatenate([cell.indices for cell in batch])
        values = np.concatenate([cell.data for cell in batch])
        total = total + sparse.csr_array((values, (rows, columns)), shape=total.shape)
    return total
