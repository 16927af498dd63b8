"""Scores the given TADs in each library, and measures them as DiffDomain does for each pair of conditions."""

import pandas as pd

from hicdelta.contacts.genome import in_genome_order
from hicdelta.differential.scores import NOT_ANALYSED, Scored
from hicdelta.features.job import Job, OpenChromosome, Pair, Scorer, merged
from hicdelta.features.tads import DIFFDOMAIN, diffdomain, pair_name
from hicdelta.features.tads.scoring import score_tads, with_parts
from hicdelta.parallel import parallel_map


class TadScorer(Scorer):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._tads = job.lists["tads"]
        # Beside DiffDomain, the libraries' scores serve only `gather` and tests across conditions.
        self._by_counts = job.everywhere or not job.pairs

    def on(self, chromosome: OpenChromosome) -> Scored:
        own = self._tads[self._tads["chrom"] == chromosome.name]
        if own.empty or not self._by_counts:
            return Scored()
        return Scored({"tads": score_tads(own, chromosome.offsets, chromosome.size)})

    def afterwards(self) -> Scored:
        unscored = self.job.unscored(with_parts(self._tads.assign(copy_number_step=False, bins=0)))
        measured = [self._diffdomain(pair).assign(pair=pair_name(pair)) for pair in self.job.pairs]
        return Scored(
            {"tads": unscored} if self._by_counts else {},
            tables={DIFFDOMAIN: pd.concat(measured)} if measured else {},
        )

    def _diffdomain(self, pair: Pair) -> pd.DataFrame:
        job = self.job
        known = self._tads["chrom"].isin(job.chromsizes)
        busiest_first = sorted(self._tads[known].groupby("chrom"), key=lambda group: -len(group[1]))

        def measure(group: tuple[str, pd.DataFrame]) -> pd.DataFrame:
            chrom, tads = group
            diagonals = diffdomain.diagonals_of(tads, job.size)
            reference, target = (
                merged([job.maps[index] for index in side], chrom, job.size)
                if side[1:]
                else job.maps[side[0]].read_near(chrom, job.size, diagonals)
                for side in pair
            )
            return diffdomain.measure(reference, target, tads)

        parts = parallel_map(measure, busiest_first, job.threads)
        elsewhere = self._tads[~known].assign(reason=NOT_ANALYSED)
        return in_genome_order(pd.concat([*parts, elsewhere]), job.chromsizes)
