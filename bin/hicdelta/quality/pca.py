"""Principal components of samples, from their contacts over expected near the diagonal.

Counting noise would give each shallow sample an axis of its own. It adds a known amount to the
sample's product with itself and nothing to its products with others, so that amount is subtracted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.contacts.balance import IGNORED_DIAGONALS
from hicdelta.contacts.expected import band_expected
from hicdelta.contacts.matrix import Contacts, partners

DIAGONALS = 22
COMPONENTS = 2


@dataclass(frozen=True)
class Pattern:
    """One sample on one chromosome, as bands."""

    enrichment: Floats  # observed over expected, minus 1
    noise: Floats  # its variance from counting


def pattern(contacts: Contacts, holds_counts: bool) -> Pattern:
    """Observed over expected, minus 1, on diagonals 2 to 21, and its Poisson variance (0 without counts)."""
    balanced = contacts.balanced_band(DIAGONALS)[:, IGNORED_DIAGONALS:]
    weights = contacts.weights[:, None] * partners(contacts.weights, DIAGONALS, np.nan)[:, IGNORED_DIAGONALS:]
    expected = band_expected(balanced)
    with np.errstate(invalid="ignore"):
        return Pattern(balanced / expected - 1, holds_counts * balanced * weights / expected**2)


def products(patterns: Sequence[Pattern]) -> tuple[Floats, int]:
    """The samples' inner products (samples × samples), less counting noise, and the number of pixels used.

    Only the pixels that all samples have are used.
    """
    values = np.stack([each.enrichment.ravel() for each in patterns])
    shared = np.isfinite(values).all(axis=0)
    noise = [each.noise.ravel()[shared].sum() for each in patterns]
    values = values[:, shared]
    return values @ values.T - np.diag(noise), int(shared.sum())


def components(chromosomes: Sequence[tuple[Floats, int]]) -> pd.DataFrame:
    """The first two principal components, with a row for each sample, from each chromosome's `products`.

    Distances between rows are root-mean-square differences of observed over expected.
    """
    gram = np.sum([product for product, _ in chromosomes], axis=0)
    pixels, n = sum(count for _, count in chromosomes), len(gram)
    centring = np.eye(n) - 1 / n
    variances, vectors = np.linalg.eigh(centring @ gram @ centring / max(pixels, 1))
    variances, vectors = variances[::-1].clip(0), vectors[:, ::-1]
    variances[variances < 1e-12] = 0
    table = pd.DataFrame(index=range(n))
    for k in range(COMPONENTS):
        places, share = np.nan, np.nan
        if pixels > 0 and k < n - 1:
            # The sign is free. It is chosen to put the first sample on the negative side.
            places = np.copysign(variances[k] ** 0.5, -vectors[0, k]) * vectors[:, k]
            share = variances[k] / variances.sum() if variances.any() else np.nan
        table[f"pc{k + 1}"], table[f"pc{k + 1}_share"] = places, share
    reason = None
    if not pixels:
        reason = "no bins that all samples cover"
    elif n <= COMPONENTS:
        reason = "too few samples"
    return table.assign(reason=reason)
