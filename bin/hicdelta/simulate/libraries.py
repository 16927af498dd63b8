"""Libraries drawn from a simulated chromosome, or thinned from a real map."""

from collections.abc import Sequence

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Floats
from hicdelta.contacts.matrix import partners, rows_of
from hicdelta.simulate.changes import Site, add_square
from hicdelta.simulate.chromosome import Chromosome
from hicdelta.simulate.loops import add_loops

PATCH_BINS = 3  # real libraries differ in smooth patches, not pixel by pixel
BIAS_SD = 0.1
DECAY_SD = 0.03
NEAR_BP = 3_000_000


def library_field(shape: tuple[int, int], variation: float, rng: np.random.Generator) -> Floats:
    """A library's own log2 departures over a band, with SD `variation`: half in patches, half by pixel."""
    patches = scipy.ndimage.gaussian_filter(rng.standard_normal(shape, np.float32), PATCH_BINS, mode="wrap")
    spread = max(patches.std(), abs(patches.mean()))  # a band smaller than a patch is nearly constant
    return variation / 2**0.5 * (patches / spread + rng.standard_normal(shape, np.float32))


def draw_library(
    chromosome: Chromosome, target: bool, contacts: float, variation: float, rng: np.random.Generator
) -> sparse.csr_array:
    """About `contacts` Poisson counts, with bin biases and a distance decay of the library's own."""
    n = len(chromosome.bias)
    bias = chromosome.bias * rng.lognormal(0, BIAS_SD, n)
    state = chromosome.compartments[int(target)]
    decay = (np.arange(n) + 1.0) ** -(1 + rng.normal(0, DECAY_SD))
    longest = max((site.stop - site.first for site in chromosome.sites), default=1)
    width = min(n, max(NEAR_BP // chromosome.resolution, longest))

    log2 = chromosome.tad_band(width, target) + library_field((n, width), variation, rng)
    add_loops(log2, chromosome.loops, target, chromosome.resolution)
    log2 += state[:, None] * partners(state, width, 0)
    near = np.exp2(log2) * bias[:, None] * partners(bias, width, 0) * decay[:width]
    far = (decay * np.arange(n, 0, -1))[width:]
    scale = contacts / (near.sum() + far.sum() * bias.mean() ** 2)
    drawn = sparse.csr_array(rng.poisson(scale * near).astype(np.int32))
    counts = sparse.csr_array((drawn.data, drawn.indices + rows_of(drawn), drawn.indptr), shape=(n, n))

    # Far pixels are too many to visit: draw contacts under a ceiling, and keep each by its true rate.
    bias = np.minimum(bias, np.quantile(bias, 0.95))
    ceiling = bias.max() ** 2 * 2 ** (abs(state).max() ** 2)
    distances = np.repeat(np.arange(width, n, dtype=np.int32), rng.poisson(scale * ceiling * far))
    rows = rng.integers(n - distances, dtype=np.int32)
    columns = rows + distances
    rates = bias[rows] * bias[columns] * np.exp2(state[rows] * state[columns])
    kept = rng.random(len(rows)) * ceiling < rates
    ones = np.ones(kept.sum(), np.int32)
    return counts + sparse.csr_array((ones, (rows[kept], columns[kept])), shape=(n, n))


def thin_libraries(
    counts: sparse.csr_array,
    sites: Sequence[Site],
    shares: Sequence[float],
    targets: Sequence[bool],
    variation: float,
    rng: np.random.Generator,
) -> list[sparse.csr_array]:
    """Deals a real map's contacts to disjoint libraries, and plants the changes by dropping some.

    Contacts can only be dropped, so a rise in the target is made as a fall in the reference.
    """
    n = counts.shape[0]
    width = max((site.stop - site.first for site in sites), default=1)
    ratio = np.zeros((n, width))
    for site in sites:
        add_square(ratio, site, site.log2_ratio())
    rows = rows_of(counts)
    distances = counts.indices - rows
    near = distances < width
    # A library's own departures go up as well as down, so it is dealt three SDs more than it keeps.
    headroom = 2 ** (3 * variation)
    shares = [share * min(headroom, 1 / sum(shares)) for share in shares]
    dealt = rng.multinomial(counts.data, [*shares, max(0.0, 1 - sum(shares))])
    libraries = []
    for index, target in enumerate(targets):
        log2 = np.zeros(counts.nnz)
        band = np.minimum(ratio if target else -ratio, 0) + library_field((n, width), variation, rng)
        log2[near] = band[rows[near], distances[near]]
        library = counts.copy()
        keep = np.minimum(np.exp2(log2) / headroom, 1)
        library.data = rng.binomial(dealt[:, index], keep).astype(np.int32)
        library.eliminate_zeros()
        libraries.append(library)
    return libraries
