"""Spikes: contacts that folding cannot have made, and that come from repeats, misplaced reads or PCR.

Neighbouring bins are tied to each other, so whatever brings two bins together brings their neighbours closer
too. The sharpest loop is taken to be a bell with an SD of half a bin. However high it is, its middle holds
less than e² times what the pixels beside it do.
"""

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.coverage import plain_arrays
from hicdelta.contacts.matrix import with_values
from hicdelta.contacts.pooling import among

SHARPEST = float(np.exp(2))
# The chance that a loop of that sharpness stands so far above the four pixels beside it, and above its
# 5 × 5 square. The sides tell a spike from a loop, and the square tells it from noise.
SIDES_LEVEL, SQUARE_LEVEL = 0.1, 0.001
LEAST_CONTACTS = 7  # no fewer can reach those levels
PRIOR_CONTACTS = 100  # on a diagonal; sparse ones count as equal
STICKY_FOLD = 4  # stripes and compartments raise a bin's distant contacts by up to about half that
CLOSE_BINS = 5
NEIGHBOUR_BINS = 21


def without_spikes(
    counts: sparse.csr_array, holds_counts: bool = True, is_captured: bool = False
) -> tuple[sparse.csr_array, Ints]:
    """Brings each lone bright pixel down to the level around it, and empties each sticky bin.

    Args:
        counts: A chromosome's upper triangle, bins × bins. It is not changed.
        holds_counts: If false, the values are normalised, and their median stands for one contact.
        is_captured: If true, no bin is emptied, as a bait beside others can look sticky.

    Returns:
        The upper triangle without spikes, and the row and column of each lone pixel (spikes × 2).
    """
    counts, pixels, close, distant = _without_lone_pixels(counts, holds_counts)
    is_sticky = _are_sticky(counts, close, distant) & (not is_captured)
    return among(counts, ~is_sticky) if is_sticky.any() else counts, pixels


def without_spikes_between(counts: sparse.csr_array, holds_counts: bool = True) -> sparse.csr_array:
    """The contacts of two chromosomes (bins of one × bins of the other), without their lone bright pixels."""
    rows, first = counts.shape[0], counts.shape[0] + CLOSE_BINS  # empty bins keep the two chromosomes apart
    triangle = sparse.csr_array(
        (counts.data, counts.indices + first, counts.indptr), (rows, first + counts.shape[1])
    )
    triangle.resize((triangle.shape[1],) * 2)
    return _without_lone_pixels(triangle, holds_counts)[0][:rows, first:]


def _without_lone_pixels(
    counts: sparse.csr_array, holds_counts: bool
) -> tuple[sparse.csr_array, Ints, Floats, Floats]:
    """As `without_spikes`, and each bin's remaining contacts up to CLOSE_BINS away, and beyond."""
    from hicdelta.contacts.pixel_kernels import bin_sums
    from hicdelta.contacts.spike_kernels import bright_pixels

    counts = counts if counts.has_sorted_indices else counts.sorted_indices()
    is_scaled = not holds_counts and counts.data.any()
    contact = np.median(counts.data[counts.data > 0]) if is_scaled else 1
    arrays = plain_arrays(counts / contact if is_scaled else counts)
    _, close, distant, by_distance = bin_sums(*arrays, CLOSE_BINS)
    found = bright_pixels(*arrays, close + distant, by_distance + PRIOR_CONTACTS, LEAST_CONTACTS, SHARPEST)
    values = arrays[2][found[:, 0].astype(int)]
    is_spike = (_chance(values, *found.T[2:4]) < SIDES_LEVEL) & (
        _chance(values, *found.T[4:6]) < SQUARE_LEVEL
    )
    (places, rows), level = found[is_spike, :2].T.astype(int), found[is_spike, 4] / found[is_spike, 6]
    pixels = np.column_stack([rows, counts.indices[places]])
    if len(places):
        counts = with_values(counts, counts.data.copy())
        counts.data[places] = np.rint(level) if holds_counts else level * contact
        is_distant = np.diff(pixels) > CLOSE_BINS
        np.subtract.at(distant, pixels, (values[is_spike] - level)[:, None] * is_distant)
    return counts, pixels, close, distant


def _chance(value: Floats, around: Floats, expected: Floats) -> Floats:
    """The binomial p-value that a pixel's rate is at most SHARPEST times the rate around it."""
    return scipy.special.betainc(value, around + 1, SHARPEST / (SHARPEST + expected))


def _are_sticky(counts: sparse.csr_array, close: Floats, distant: Floats) -> Bools:
    """Whether a bin meets distant bins far more than its neighbours do, though close ones no more.

    A bias raises both alike. A bin's brightest pixels do not count, as strong loops could make those.
    """
    usual_close, usual = (
        level_beside(sums, NEIGHBOUR_BINS, 50) + LEAST_CONTACTS for sums in (close, distant)
    )
    most = STICKY_FOLD * usual * np.maximum(close / usual_close, 1)
    is_sticky = distant > most
    if len(bins := np.flatnonzero(is_sticky)):
        lines = (counts[bins] + counts[:, bins].T).tocsr()
        for own, first, stop in zip(bins, lines.indptr, lines.indptr[1:], strict=False):
            values = lines.data[first:stop][abs(lines.indices[first:stop] - own) > CLOSE_BINS]
            is_sticky[own] = np.sort(values)[:-NEIGHBOUR_BINS].sum() / values.sum() * distant[own] > most[own]
    return is_sticky


def level_beside(values: Floats, width: int, percentile: float) -> Floats:
    """For each bin, a percentile of the `width` bins up to it or of those from it on, whichever is higher.

    So a bin at the edge of a high stretch is held against that stretch. `width` is odd.
    """
    middle = scipy.ndimage.percentile_filter(np.pad(values, width), percentile, width)
    before, after = (middle[width + shift :][: len(values)] for shift in (-(width // 2), width // 2))
    return np.maximum(before, after)
