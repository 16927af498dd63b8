"""The sum of several maps of one chromosome."""

from collections.abc import Iterable
from dataclasses import replace

from scipy import sparse

from hicdelta.arrays import Bools
from hicdelta.contacts.balance import balancing_weights
from hicdelta.contacts.matrix import Contacts, rows_of, with_values


def pooled(maps: Iterable[Contacts], holds_counts: bool) -> Contacts:
    """The sum of several maps of one chromosome, balanced anew.

    The sum does not show which map a contact came from, so features that are found in it favour no condition.
    Normalised maps (`holds_counts` is false) have no common scale, so each is first scaled to a total of 1.
    """
    total = None
    for each in maps:
        part = each.counts
        if not holds_counts:
            part = among(part, each.valid)  # a masked bin's normalised coverage would look sound in the sum
            part.data = part.data / (part.data.sum() or 1)
        total = part if total is None else total + part
    return replace(each, counts=total, weights=balancing_weights(total))


def among(counts: sparse.csr_array, valid: Bools) -> sparse.csr_array:
    """The same upper triangle, with 0 in each pixel that touches a bin that is not `valid`."""
    values = counts.data * (valid[rows_of(counts)] & valid[counts.indices])
    return with_values(counts, values)
