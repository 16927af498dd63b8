"""The imputation of Zhou et al., scHiCluster: a convolution, then a random walk with restart.

With P the smoothed map's transition matrix and r the chance of a restart, the walk ends in
Q = r P (I − (1 − r) P)⁻¹. scHiCluster iterates towards Q, which fills the whole chromosome's square. Here
only a band of Q is solved for, one tile of the diagonal at a time.
"""

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Floats
from hicdelta.contacts.matrix import rows_of

RESTART = 0.5
KERNEL = np.exp(-0.5 * np.array([1.0, 0.0, 1.0]))  # a Gaussian with an SD of one bin, cut off at one SD
MIN_TILE = 128  # rows solved at once
MARGIN = 8  # bins on either side of a tile, whose own values are less exact
SMALLEST = 1e-5  # scHiCluster's workflow stores nothing below this
STEPS = 20  # of a walk, after which a millionth of it has not restarted


def impute(counts: sparse.csr_array, width: int) -> Floats:
    """One cell's imputed map of a chromosome, as a band (bins × width), from its upper triangle of counts."""
    n = counts.shape[0]
    links = _smoothed(counts)
    links += sparse.diags_array((links.sum(axis=1) == 0).astype(float))  # a walk stays on a lone bin
    roots = np.sqrt(links.sum(axis=1))
    # (1 − r) P, made symmetric: P is this matrix with rows divided and columns multiplied by `roots`.
    step = sparse.csr_array((1 - RESTART) * (links / roots[:, None] / roots))
    scale = _coverage(step, roots) ** -0.5

    imputed = np.zeros((n, width), np.float32)
    rows_at_once = max(MIN_TILE, width)
    for first in range(0, n, rows_at_once):
        low, high = max(first - MARGIN, 0), min(first + rows_at_once + width + MARGIN, n)
        rows = np.arange(first, min(first + rows_at_once, n))[:, None]
        columns = np.minimum(rows + np.arange(width), n - 1)
        ratio = roots[rows] / roots[columns]
        both_ways = _walks(step, low, high)[rows - low, columns - low] * (ratio + 1 / ratio)
        imputed[rows[:, 0]] = both_ways * scale[rows] * scale[columns] * (rows + np.arange(width) < n)
    return np.where(imputed > SMALLEST, imputed, 0)


def upper_triangle(band: Floats) -> sparse.csr_array:
    """A band (bins × width) as a sparse upper triangle (bins × bins)."""
    stored = sparse.csr_array(band)
    return sparse.csr_array((stored.data, stored.indices + rows_of(stored), stored.indptr), (len(band),) * 2)


def _smoothed(counts: sparse.csr_array) -> sparse.csr_array:
    """Symmetric, without the main diagonal before or after. The chromosome's ends act as mirrors."""
    n = counts.shape[0]
    bins = np.arange(n)
    neighbours = np.pad(bins, 1, "reflect")
    pixels = (np.tile(bins, 3), np.concatenate([neighbours[:-2], bins, neighbours[2:]]))
    blur = sparse.csr_array((np.repeat(KERNEL / KERNEL.sum(), n), pixels), shape=(n, n))
    upper = sparse.triu(counts, 1, "csr").astype(float)
    smoothed = blur @ (upper + upper.T) @ blur.T
    return smoothed - sparse.diags_array(smoothed.diagonal())


def _coverage(step: sparse.csr_array, roots: Floats) -> Floats:
    """The row sums of Q + Qᵀ over the whole chromosome. Those of Q are 1."""
    term, arrivals = 1 / roots, np.zeros(len(roots))
    for _ in range(STEPS):
        term = step @ term
        arrivals += term
    return 1 + RESTART / (1 - RESTART) * roots * arrivals


def _walks(step: sparse.csr_array, low: int, high: int) -> Floats:
    """The upper triangle of a square of the symmetric Q. A walk may leave it for one step at a time."""
    rows = step[low:high]
    inside = rows[:, low:high].toarray()
    rows.data[(rows.indices >= low) & (rows.indices < high)] = 0
    rows.eliminate_zeros()
    identity = np.eye(high - low)
    factor = scipy.linalg.cholesky(identity - inside - (rows @ rows.T).toarray(), check_finite=False)
    inverse, _ = scipy.linalg.lapack.dpotri(factor)
    return RESTART / (1 - RESTART) * (inverse - identity)
