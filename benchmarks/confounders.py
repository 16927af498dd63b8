"""What differs between libraries without being a change of folding, made in a real or simulated map."""

import numpy as np
from scipy import sparse

from hicdelta.contacts.matrix import rows_of


def kept(counts, shares, rng):
    """Keeps each pixel's contacts with its share over the largest, since contacts can only be dropped."""
    thinned = counts.copy()
    thinned.data = rng.binomial(counts.data, shares / shares.max()).astype(counts.dtype)
    thinned.eliminate_zeros()
    return thinned


def with_copies(counts, first, stop, factor, elsewhere, rng):
    """Copies in place scale every contact that touches the bins. Copies elsewhere scale those within."""
    ends = [(bins >= first) & (bins < stop) for bins in (rows_of(counts), counts.indices)]
    touched = ends[0] & ends[1] if elsewhere else ends[0] | ends[1]
    return kept(counts, np.where(touched, factor, 1.0), rng)


def with_random_ligation(counts, share, rng):
    """Adds `share` more contacts, between bins that are drawn by their coverage."""
    coverage = counts.sum(axis=0) + counts.sum(axis=1)
    chances = np.triu(np.outer(coverage, coverage).astype(float))
    added = rng.poisson(chances * share * counts.sum() / chances.sum())
    return counts + sparse.csr_array(added.astype(counts.dtype))


def with_tilt(counts, exponent, rng):
    """Multiplies the decay by a power of the distance."""
    return kept(counts, (counts.indices - rows_of(counts) + 1.0) ** exponent, rng)


def with_squares(counts, spans, factor, rng):
    """Scales the contacts between the bins of each span. The main diagonal stays, as it does in a cell."""
    rows, inside = rows_of(counts), np.zeros(counts.nnz, bool)
    for first, stop in spans:
        inside |= (rows >= first) & (counts.indices < stop) & (counts.indices > rows)
    return kept(counts, np.where(inside, factor, 1.0), rng)


def with_crossing(counts, places, reach, factor, rng):
    """Scales the contacts that cross each place and have both ends within `reach` bins of it."""
    rows, across = rows_of(counts), np.zeros(counts.nnz, bool)
    for place in places:
        across |= (
            (rows < place)
            & (rows >= place - reach)
            & (counts.indices >= place)
            & (counts.indices < place + reach)
        )
    return kept(counts, np.where(across, factor, 1.0), rng)
