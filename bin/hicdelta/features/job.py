"""What a kind is given to score its features, and the one reading of each chromosome that kinds share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import pandas as pd
from scipy import sparse

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.coverage import Coverage, coverage
from hicdelta.contacts.libraries import Libraries, Readable
from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.offsets import BandStore, Offsets, fit_offsets
from hicdelta.contacts.pooling import pooled
from hicdelta.contacts.resolution import require_within_limit
from hicdelta.differential.decay import decay_scores
from hicdelta.differential.library_measures import library_measures
from hicdelta.differential.normalised import for_offsets
from hicdelta.differential.scores import NOT_ANALYSED, Scored, Scores, combined, unknown_scores
from hicdelta.differential.spans import band_width
from hicdelta.parallel import parallel_map

Pair = tuple[Sequence[int], Sequence[int]]  # the libraries of a reference, and those of a target


class Library(Readable, Protocol):
    """An opened contact map."""

    @property
    def resolutions(self) -> Sequence[int]: ...

    @property
    def contacts_per_bp(self) -> float: ...

    @property
    def total(self) -> float: ...

    @property
    def between_resolutions(self) -> Sequence[int]: ...

    def read_near(self, chrom: str, resolution: int, diagonals: int, /) -> Contacts: ...

    def pairs_between(
        self, chromosomes: Sequence[str], resolution: int, /
    ) -> Iterator[tuple[str, str, sparse.csr_array]]: ...


def merged(maps: Sequence[Library], chrom: str, size: int) -> Contacts:
    """The sum of replicates on one chromosome, balanced, in bins of `size` bp."""
    replicates = (each.read(chrom, size) for each in maps)
    return pooled(replicates, all(each.holds_counts for each in maps)) if maps[1:] else next(replicates)


@dataclass(frozen=True)
class Job:
    """One shard's work. Sizes are in bp, and mappings go by the id of a kind."""

    maps: Sequence[Library]
    chromsizes: Mapping[str, int]  # of the whole genome
    chromosomes: Sequence[str]  # of this shard
    new_store: Callable[[], BandStore]  # room on disk, so that memory does not grow with the libraries
    size: int = 0  # the bins of the shared reading
    decay_size: int = 0  # a small genome's decay needs finer ones
    sizes: Mapping[str, int] = field(default_factory=dict)  # those of kinds that have their own, if given
    lists: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # the features that were given
    # From a chromosome's name, a value for each compartment bin that is high in A.
    orientation: Callable[[str], Floats | None] = lambda chrom: None
    pairs: Sequence[Pair] = ()  # for a method that takes two conditions at a time, in place of the model
    breaks: Mapping[str, Ints] = field(default_factory=dict)  # by chromosome, of junctions that differ
    shard: str = "1/1"
    with_others: bool = False  # whether it keeps the listed features on chromosomes that the maps lack
    everywhere: bool = False  # whether libraries are measured also on chromosomes without features
    threads: int = 1

    @property
    def hold_counts(self) -> bool:
        return all(each.holds_counts for each in self.maps)

    def unscored(self, features: pd.DataFrame) -> Scores:
        """NaN and a reason for those of the features that the shared reading cannot reach."""
        return unknown_scores(
            features[~features["chrom"].isin(self.chromsizes)], len(self.maps), NOT_ANALYSED
        )


class OpenChromosome:
    """One chromosome of every library. It is read when first asked for, one library at a time."""

    def __init__(self, job: Job, name: str) -> None:
        self.name, self.size, self._job = name, job.size, job
        self._offsets: Offsets | None = None
        self._libraries: dict[int, Libraries] = {}

    def counts(self, size: int) -> Libraries:
        """Each library's upper triangle, read anew whenever it is iterated."""
        return self._libraries.setdefault(size, Libraries(self._job.maps, self.name, size))

    @property
    def offsets(self) -> Offsets:
        return self._offsets or self._fit(for_offsets(self.counts(self.size), band_width(self.size)))

    def coverages(
        self, size: int, take: Callable[[sparse.csr_array], sparse.csr_array]
    ) -> Sequence[Coverage]:
        """Passes each library's counts through `take`: on their way to the offsets, to save a reading."""
        passing = map(take, self.counts(size))
        if size == self.size and self._job.everywhere and self._offsets is None:
            return self._fit(passing).coverages
        return [coverage(counts, size) for counts in passing]

    def measures(self) -> Scored:
        """Those of the libraries themselves, unless it would take a reading that the job does not ask for.

        Balancing takes away what they measure.
        """
        if not self._job.hold_counts or (self._offsets is None and not self._job.everywhere):
            return Scored()
        own = library_measures(self.offsets, self.name, self._job.chromsizes[self.name], self.size)
        size, coverages = self._job.decay_size, self.offsets.coverages
        if size != self.size:
            coverages = [coverage(counts, size) for counts in self.counts(size)]
        return Scored(measures=decay_scores(coverages, self.name, size) | own)

    def _fit(self, libraries: Iterable[sparse.csr_array | tuple[sparse.csr_array, Coverage]]) -> Offsets:
        require_within_limit(self._job.chromsizes[self.name], self.size)
        breaks = self._job.breaks.get(self.name, ())
        self._offsets = fit_offsets(
            libraries,
            self.size,
            band_width(self.size),
            self._job.new_store(),
            breaks,
            lambda: self.counts(self.size).spikes,
        )
        return self._offsets


class Scorer:
    """One kind's work in one shard. A subclass has either method, or both."""

    goes_first = False  # as it must to share the reading through `OpenChromosome.coverages`

    def __init__(self, job: Job) -> None:
        self.job = job
        self.settings: dict[str, object] = {}  # those that it settled itself; the same in every shard

    def on(self, chromosome: OpenChromosome) -> Scored:
        """Called for each chromosome, in parallel."""
        return Scored()

    def afterwards(self) -> Scored:
        """Called once: for readings of its own, and for the features that could not be scored."""
        return Scored()


def run_scorers(job: Job, scorers: Sequence[Scorer]) -> Scored:
    """All that the scorers measure in the job's shard, and the measures of its libraries."""
    in_turn, genome = sorted(scorers, key=lambda scorer: not scorer.goes_first), list(job.chromsizes)

    def score(name: str) -> list[Scored]:
        chromosome = OpenChromosome(job, name)
        return [*(scorer.on(chromosome) for scorer in in_turn), chromosome.measures()]

    longest_first = sorted(job.chromosomes, key=lambda name: -job.chromsizes[name])
    parts = [part for found in parallel_map(score, longest_first, job.threads) for part in found]
    return combined([*parts, *(scorer.afterwards() for scorer in scorers)], genome)
