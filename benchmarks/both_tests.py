"""The default tests of TADs and boundaries, and DiffDomain, on the same libraries of one chromosome."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from benchmarks.harness import real
from hicdelta.contacts.balance import balancing_weights
from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.offsets import fit_offsets
from hicdelta.contacts.pooling import pooled
from hicdelta.differential import MIN_EFFECT
from hicdelta.differential.calls import Criteria, compare_scores
from hicdelta.differential.genome import verdicts
from hicdelta.differential.spans import band_width
from hicdelta.domains.consensus import Pool, consensus_boundaries, consensus_tads
from hicdelta.domains.spans import tad_table
from hicdelta.features.boundaries.scoring import score_boundaries
from hicdelta.features.tads import diffdomain
from hicdelta.features.tads.calls import compare_tads, strengths
from hicdelta.features.tads.scoring import score_tads
from hicdelta.io.maps import open_map
from hicdelta.stats.design import condition_design

FIRST_SEED = 9000  # seeds below it were used while the test was designed
FDR = 0.05
PLACE = ["chrom", "start", "end"]


@cache
def chromosome(name, resolution, chrom=None):
    contact_map = open_map(real(name if "." in name else f"{name}.cool"))
    return contact_map.read(chrom or next(iter(contact_map.chromsizes)), resolution)


def like(source, counts):
    return Contacts(source.chrom, source.length, source.resolution, counts, balancing_weights(counts))


@dataclass
class Trial:
    """Without `listed` TADs, it tests the consensus, as the pipeline would."""

    reference: list[Contacts]
    target: list[Contacts]
    listed: pd.DataFrame | None = None

    def __post_init__(self):
        libraries = self.reference + self.target
        self.size = libraries[0].resolution
        self.design = condition_design([0] * len(self.reference) + [1] * len(self.target))
        self.offsets = fit_offsets([each.counts for each in libraries], self.size, band_width(self.size), [])
        if self.listed is None:
            self.pool = pooled(libraries, True)
            self.listed = tad_table(self.pool, consensus_tads(Pool(self.pool), 2))
        self.scores = score_tads(self.listed[PLACE], self.offsets, self.size)

    def tads(self, least=MIN_EFFECT):
        return compare_tads(self.scores, self.design, Criteria(min_effect=least))

    def boundaries(self, listed=None, least=MIN_EFFECT):
        listed = consensus_boundaries(Pool(self.pool)) if listed is None else listed
        scores = score_boundaries(listed, self.offsets, self.size)
        return compare_scores(scores, self.design, Criteria(min_effect=least))

    def diffdomain(self):
        merged = [pooled(side, True) if side[1:] else side[0] for side in (self.reference, self.target)]
        return diffdomain.finish(diffdomain.measure(*merged, self.listed[PLACE]), Criteria())

    def verdict(self):
        return verdicts({"tads": strengths(self.scores)}, self.design, Criteria()).iloc[0]


def share_called(tables):
    """Of the tested features, over one table or several."""
    called = pd.concat(tables if isinstance(tables, list) else [tables])["called"].dropna()
    return called.astype(float).mean()


def counted(tables):
    called = pd.concat(tables if isinstance(tables, list) else [tables])["called"]
    return f"{called.sum()} of {called.count()}"
