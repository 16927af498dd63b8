"""Gives a map without raw counts the form that scores take: values that vary as much as counts would."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from hicdelta.contacts.coverage import Coverage
from hicdelta.contacts.libraries import Libraries
from hicdelta.contacts.matrix import Contacts, coarsen, rows_of, with_values
from hicdelta.contacts.weights import on_count_scale
from hicdelta.domains.boundaries import boundary_profile
from hicdelta.domains.near import near_diagonal

POOLED_BINS = 4  # smoothing and imputing hide the noise of single pixels, but little of that of such squares


def for_offsets(
    libraries: Libraries, diagonals: int
) -> Iterator[sparse.csr_array | tuple[sparse.csr_array, Coverage]]:
    """What `fit_offsets` takes. If one map is normalised, all are balanced, or that would be a change."""
    if libraries.hold_counts:
        return libraries.near_and_sums(diagonals)
    return map(as_noisy_as_counts, libraries.balanced())


def as_noisy_as_counts(contacts: Contacts) -> sparse.csr_array:
    """A chromosome's balanced upper triangle, in the unit in which a pixel's variance equals its mean.

    The values stay balanced. Each bin's own unit can be read off only in a shallow map, and to restore it in
    one library but not in another would make their TADs differ. In a region too short to measure the noise,
    the least values are taken for single contacts.
    """
    counts, weights = contacts.counts, np.nan_to_num(contacts.weights)
    balanced = with_values(counts, counts.data * weights[rows_of(counts)] * weights[counts.indices]).copy()
    balanced.eliminate_zeros()
    balanced = on_count_scale(balanced)
    is_whole = np.add.reduceat(contacts.valid, np.arange(0, contacts.n_bins, POOLED_BINS)) == POOLED_BINS
    coarse = replace(
        contacts,
        resolution=contacts.resolution * POOLED_BINS,
        counts=coarsen(balanced, POOLED_BINS),
        weights=np.where(is_whole, 1.0, np.nan),
    )
    return balanced / boundary_profile(near_diagonal(coarse)).noise
