"""The true structure of a simulated chromosome in two conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.simulate import KINDS
from hicdelta.simulate.changes import Site, add_square, plant, random_edges
from hicdelta.simulate.loops import Loop

TAD_LOG2 = 1.5  # contacts inside a TAD over those outside; a change of this size is complete
TAD_BP = (400_000, 1_200_000)
MIN_TAD_BINS = 6
COMPARTMENT_LOG2 = 0.5
BIAS_SD = 0.2


@dataclass(frozen=True)
class Chromosome:
    """What is true of a chromosome in both conditions. Libraries are drawn from it."""

    resolution: int
    sites: list[Site]
    bias: Floats  # 0 in the centromere
    compartments: tuple[Floats, Floats]  # reference and target: positive in A, negative in B
    loops: Sequence[Loop] = ()

    def tad_band(self, width: int, target: bool) -> Floats:
        """The log2 enrichment that TADs give each pixel."""
        band = np.zeros((len(self.bias), width), np.float32)
        for site in self.sites:
            add_square(band, site, TAD_LOG2 * site.inside(False) + target * site.log2_ratio())
        return band


def random_chromosome(
    n_bins: int,
    resolution: int,
    rng: np.random.Generator,
    kinds: Sequence[str] = KINDS,
    share: float = 0.2,
    size: float = TAD_LOG2,
    switched: float = 0.0,
) -> Chromosome:
    """Two arms of TADs. A `share` of them change, and a share `switched` change compartment."""
    centromere = (n_bins * 40 // 100, n_bins * 42 // 100)
    shortest, longest = (length // resolution for length in TAD_BP)
    shortest, longest = max(shortest, MIN_TAD_BINS), max(longest, 3 * MIN_TAD_BINS)
    arms = [(0, centromere[0]), (centromere[1], n_bins)]
    spans = [span for arm in arms for span in pairwise(random_edges(*arm, shortest, longest, rng).tolist())]
    # A TAD that weakened by the whole of its strength would be a loss.
    sites = [
        replace(site, size=min(site.size, TAD_LOG2 / 2)) if site.kind.startswith("strength") else site
        for site in plant(spans, kinds, share, size, rng)
    ]

    bias = rng.lognormal(-(BIAS_SD**2) / 2, BIAS_SD, n_bins)
    bias[slice(*centromere)] = 0
    reference, target = np.zeros((2, n_bins))
    states = COMPARTMENT_LOG2**0.5 * np.cumprod(np.where(rng.random(len(sites)) < 0.4, -1, 1))
    for site, state, switches in zip(sites, states, rng.random(len(sites)) < switched, strict=True):
        reference[site.first : site.stop] = state
        target[site.first : site.stop] = -state if switches else state
    return Chromosome(resolution, sites, bias, (reference, target))
