"""Aggregate (APA) maps: observed over expected around each TAD, rescaled to one size and averaged."""

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats, Ints
from hicdelta.association.groups import changed_groups, overlaps, sv_types
from hicdelta.compartments.ratios import observed_over_expected
from hicdelta.contacts.expected import POOLING
from hicdelta.contacts.matrix import Contacts, band, band_window, coarsen
from hicdelta.differential.pictures import on_surroundings

TAD_PIXELS = 15
PIXELS = 3 * TAD_PIXELS  # a flank as long as the TAD on each side
MAX_TAD_BINS = 2 * TAD_PIXELS  # longer TADs are read from coarser bins, so that each costs the same
COLUMNS = ["group", "tads", "row", "column", "reference", "target", "log2_ratio"]


def pileup_groups(tads: pd.DataFrame, svs: pd.DataFrame | None, is_tested: bool = True) -> pd.DataFrame:
    """Flags for unchanged TADs, changed ones, each subtype, and changed TADs with each type of variant.

    TADs that were not tested are flagged as `all`, and by their variants.
    """
    flags = {"unchanged": ~tads["called"], **changed_groups(tads)} if is_tested else {"all": True}
    groups = pd.DataFrame(flags, tads.index)
    if svs is not None:
        pairs = overlaps(tads, svs)
        for name, of_type in sv_types(svs).items():
            touched = pairs["place"][of_type.to_numpy()[pairs["feature"]]]
            groups[f"SV {name}"] = (tads["called"] | (not is_tested)) & tads.index.isin(touched)
    return groups


def _in_bins(tads: pd.DataFrame, resolution: int, n_bins: int) -> tuple[Floats, Floats, Ints]:
    """Each TAD's start and length, and how often the bins are doubled for it."""
    starts, ends = (tads[side].to_numpy(float) / resolution for side in ("start", "end"))
    lengths = np.clip(ends - starts, 1e-3, n_bins)
    return starts, lengths, np.ceil(np.log2(np.maximum(lengths / MAX_TAD_BINS, 1))).astype(int)


def window_diagonals(tads: pd.DataFrame, resolution: int, n_bins: int) -> int:
    """The diagonals that `window_sums` takes: those of the widest window, and all that share their means."""
    _, lengths, levels = _in_bins(tads, resolution, n_bins)
    return int((3 * lengths.max() + 2 ** (levels.max() + 1) + 1) * POOLING) + 1


def window_sums(contacts: Contacts, tads: pd.DataFrame, members: Floats) -> Floats:
    """Sums the rescaled windows around one chromosome's TADs. `members` is TADs × groups of flags.

    Returns:
        Groups × 2 × PIXELS × PIXELS: the sums of observed over expected, and of the unmasked area.
    """
    starts, lengths, levels = _in_bins(tads, contacts.resolution, contacts.n_bins)
    ratios = observed_over_expected(contacts, window_diagonals(tads, contacts.resolution, contacts.n_bins))
    # Halved, the diagonal adds up with the pixels beside it when bins are merged.
    halved_diagonal = np.where(np.arange(contacts.n_bins) == 0, 0.5, 1)
    upper = ratios.holding(ratios.upper.data * ratios.per_pixel(halved_diagonal))
    covered = contacts.valid.astype(float)

    sums = np.zeros((members.shape[1], 2, PIXELS, PIXELS))
    for level in range(levels.max() + 1):
        if level:
            upper, covered = coarsen(upper, 2), np.add.reduceat(covered, np.arange(0, len(covered), 2))
        values = band(upper, 3 * MAX_TAD_BINS + 3, np.float32)
        values[:, 0] *= 2
        for index in np.flatnonzero(levels == level):
            edges = (starts[index] + lengths[index] * np.linspace(-1, 2, PIXELS + 1)) / 2**level
            first, stop = np.clip([np.floor(edges[0]), np.ceil(edges[-1])], 0, len(covered)).astype(int)
            # The share of each pixel that each bin covers.
            shares = np.diff(np.clip(edges[:, None] - np.arange(first, stop), 0, 1), axis=0)
            shares /= lengths[index] / TAD_PIXELS
            area = shares @ covered[first:stop]
            own = shares @ band_window(values, first, stop) @ shares.T, np.outer(area, area)
            sums[members[index] > 0] += own
    return sums


def pileup_table(groups: pd.DataFrame, sums: Floats) -> pd.DataFrame:
    """A row for each pixel of each group, with `COLUMNS`. `sums` stacks both conditions' `window_sums`."""
    means = sums[:, :, 0] / np.where(sums[:, :, 1] > 1e-9, sums[:, :, 1], np.nan)
    for before, after in zip(*means, strict=True):
        after[:] = on_surroundings(before, after, TAD_PIXELS, 2 * TAD_PIXELS)
    reference, target = means.reshape(2, -1)
    group, row, column = np.indices(sums.shape[1:2] + sums.shape[3:]).reshape(3, -1)
    change = np.log2(np.where(target > 0, target, np.nan) / np.where(reference > 0, reference, np.nan))
    values = groups.columns[group], groups.sum().to_numpy(int)[group], row, column, reference, target, change
    table = pd.DataFrame(dict(zip(COLUMNS, values, strict=True)))
    return table[table["tads"] > 0]
