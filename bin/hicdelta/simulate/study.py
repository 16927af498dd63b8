"""One chromosome of a whole study: each library, and the truth."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from hicdelta.contacts.matrix import Contacts, bin_count
from hicdelta.simulate import KINDS
from hicdelta.simulate.changes import MIN_CHANGED_BINS, plant, random_edges, truth_table
from hicdelta.simulate.chromosome import TAD_LOG2, random_chromosome
from hicdelta.simulate.libraries import draw_library, thin_libraries
from hicdelta.simulate.loops import loop_truth, random_loops

GENES_PER_MB = {"A": 12, "B": 3}
GENE_BP = 20_000


@dataclass(frozen=True)
class StudySettings:
    """The design of a simulated study. docs/simulate.md explains each value."""

    replicates: int = 2
    kinds: tuple[str, ...] = KINDS
    share: float = 0.2
    size: float = TAD_LOG2
    variation: float = 0.05
    switched: float = 0.0
    loops_per_mb: float = 0.0

    @property
    def targets(self) -> list[bool]:
        """For each library, whether it is of the target. The reference's come first."""
        return [False] * self.replicates + [True] * self.replicates


@dataclass(frozen=True)
class Study:
    """One chromosome's upper triangle in each library, the reference's first, and what was planted."""

    libraries: list[sparse.csr_array]
    truth: pd.DataFrame
    genes: pd.DataFrame | None = None
    loops: pd.DataFrame | None = None


def simulated_study(
    chrom: str,
    length: int,
    resolution: int,
    contacts: float,
    settings: StudySettings,
    rng: np.random.Generator,
) -> Study:
    """Invents a chromosome of `length` bp, and draws libraries of about `contacts` contacts each from it."""
    n_bins = bin_count(length, resolution)
    chromosome = random_chromosome(
        n_bins, resolution, rng, settings.kinds, settings.share, settings.size, settings.switched
    )
    if count := round(settings.loops_per_mb * length / 1e6):
        own_rng = rng.spawn(1)[0]  # so that the TADs are the same with and without loops
        chromosome = replace(chromosome, loops=random_loops(chromosome.sites, count, settings.share, own_rng))
    libraries = [draw_library(chromosome, t, contacts, settings.variation, rng) for t in settings.targets]
    truth = truth_table(chrom, chromosome.sites, resolution)
    truth["end"] = truth["end"].clip(upper=length)
    for condition, states in zip(("reference", "target"), chromosome.compartments, strict=True):
        truth[f"{condition}_compartment"] = ["A" if states[s.first] > 0 else "B" for s in chromosome.sites]

    density = np.where(chromosome.compartments[0] > 0, GENES_PER_MB["A"], GENES_PER_MB["B"])
    bins = np.repeat(np.arange(n_bins), rng.poisson(density * (chromosome.bias > 0) * resolution / 1e6))
    starts = np.sort(bins * resolution + rng.integers(resolution, size=len(bins)))
    starts = starts[starts + GENE_BP <= length]
    names = [f"{chrom}_gene{number + 1}" for number in range(len(starts))]
    genes = pd.DataFrame({"chrom": chrom, "start": starts, "end": starts + GENE_BP, "name": names})
    return Study(libraries, truth, genes, loop_truth(chrom, chromosome.loops, resolution))


def covered_spans(source: Contacts, shortest: int, longest: int, rng: np.random.Generator) -> list:
    """Back-to-back random windows, less those in which a quarter of the bins are masked."""
    spans = pairwise(random_edges(0, source.n_bins - 1, shortest, longest, rng).tolist())
    return [(first, stop) for first, stop in spans if source.valid[first:stop].mean() > 0.75]


def thinned_study(source: Contacts, share: float, settings: StudySettings, rng: np.random.Generator) -> Study:
    """Deals a `share` of a real chromosome's contacts to each library, with changes in random windows."""
    spans = covered_spans(source, MIN_CHANGED_BINS, 3 * MIN_CHANGED_BINS, rng)
    sites = plant(spans, settings.kinds, settings.share, settings.size, rng)
    shares = [share] * len(settings.targets)
    libraries = thin_libraries(source.counts, sites, shares, settings.targets, settings.variation, rng)
    return Study(libraries, truth_table(source.chrom, sites, source.resolution))
