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
    balanced = contacts.balanced_band(DIAGONALS)[:, IGNORED_DIAGONALS:]
    weights = contacts.weights[:, None] * partners(contacts.weights, DIAGONALS, np.nan)[:, IGNORED_DIAGONALS:]
    expected = band_expected(balanced)
    with np.errstate(invalid="ignore"):
        return Pattern(balanced / expected - 1, holds_counts * balanced * weights / expected**2)


def products(patterns: Sequence[Pattern]) -> tuple[Floats, int]:
    """The samples' noise-free inner products over the pixels that all have, and the number of those."""
    values = np.stack([each.enrichment.ravel() for each in patterns])
    shared = np.isfinite(values).all(axis=0)
    noise = [each.noise.ravel()[shared].sum() for each in patterns]
    values = values[:, shared]
    return values @ values.T - np.diag(noise), int(shared.sum())


def components(chromosomes: Sequence[tuple[Floats, int]]) -> pd.DataFrame:
    """A row a sample. Distances between rows are root-mean-square differences of observed over expected."""
    gram = np.sum([product for product, _ in chromosomes], axis=0)
    pixels, n = sum(count for _, count in chromosomes), len(gram)
    centring = np.eye(n) - 1 / n
    variances, vectors = np.linalg.eigh(centring @ gram @ centring / max(pixels, 1))
    variances, vectors = variances[::-1].clip(0), vectors[:, ::-1]
    variances[variances < 1e-12] = 0
    table = pd.DataFrame(index=range(n))
    for k in range(COMPONENTS):
        known = pixels > 0 and k < n - 1
        table[f"pc{k + 1}"] = (
            np.copysign(variances[k] ** 0.5, -vectors[0, k]) * vectors[:, k] if known else np.nan
        )
        table[f"pc{k + 1}_share"] = variances[k] / variances.sum() if known and variances.any() else np.nan
    reason = (
        "no bins that all samples cover" if not pixels else "too few samples" if n <= COMPONENTS else None
    )
    return table.assign(reason=reason)
