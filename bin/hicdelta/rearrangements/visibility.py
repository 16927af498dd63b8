"""What a chromosome's contacts would be without folding and without junctions: bias[i] · bias[j] · decay."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.coverage import Coverage, coverage, coverage_products
from hicdelta.contacts.offsets import LEAST_COVERAGE
from hicdelta.contacts.overview import coverage_of
from hicdelta.contacts.pooling import among
from hicdelta.contacts.weights import LEAST_PARTNER_SHARE, on_count_scale

CLASSES_PER_DOUBLING = 4  # of distance


@dataclass(frozen=True)
class Visibility:
    """One chromosome of one library, at one bin size."""

    chrom: str
    resolution: int
    bias: Floats  # each bin's coverage over the usual; 0 for a masked bin
    decay: Floats  # the contacts of two usual bins, by their distance in bins
    sums: Coverage

    @cached_property
    def bins(self) -> Ints:
        """Those that are not masked."""
        return np.flatnonzero(self.bias)

    @cached_property
    def ranks(self) -> Ints:
        """Each bin's place among `bins`, or −1."""
        return np.where(self.bias > 0, np.cumsum(self.bias > 0) - 1, -1)

    @property
    def neighbour_contacts(self) -> float:
        """The contacts between two neighbouring bins. A junction on every copy has as many at its corner."""
        return float(self.decay[1])


def visibility(chrom: str, counts: sparse.csr_array, resolution: int) -> Visibility:
    """Measures a chromosome from the upper triangle of its counts, in bins of `resolution` bp."""
    sums = coverage(counts, resolution)
    bias = sums.total / max(usual_coverage(sums.total), 1e-300)
    bias[bias < LEAST_COVERAGE] = 0
    return Visibility(chrom, resolution, bias, _decay(sums.by_distance, bias), sums)


def usual_coverage(total: Floats) -> float:
    """The median of the covered bins. Those around a captured region are many, and do not count."""
    ordered = np.sort(total)
    if not ordered.any():
        return 0.0
    middle = ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]  # of the contacts
    return float(np.median(ordered[ordered >= LEAST_COVERAGE * middle]))


def as_if_counted(values: sparse.csr_array, is_within: bool) -> sparse.csr_array:
    """A block of normalised values, `on_count_scale`.

    Within a chromosome, bins with few partners are emptied: there normalising has magnified stray reads, as
    it does inside a deletion.
    """
    if is_within and values.nnz:
        partners = coverage_of(values > 0)
        values = among(values, partners >= LEAST_PARTNER_SHARE * np.median(partners[partners > 0]))
        values.eliminate_zeros()
    return on_count_scale(values)


def _decay(by_distance: Floats, bias: Floats) -> Floats:
    """Smoothed over classes of distance. A first diagonal that was removed gets the next one's rate."""
    distances = np.arange(1, len(bias))
    classes = (np.log2(distances) * CLASSES_PER_DOUBLING).astype(int)
    products = coverage_products(bias)[1:]
    contacts, exposure = np.bincount(classes, by_distance[1:]), np.bincount(classes, products)
    known = (exposure > 0) & (contacts > 0)
    if not known.any():
        return np.zeros(len(bias) + 1)
    places = np.bincount(classes, products * np.log(distances))[known] / exposure[known]
    logs = np.interp(
        np.log(np.arange(len(bias) + 1).clip(1)), places, np.log(contacts[known] / exposure[known])
    )
    return np.exp(logs)
