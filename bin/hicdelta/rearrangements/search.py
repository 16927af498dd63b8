"""Searches a library's whole genome, one chromosome or one pair at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from hicdelta.arrays import Floats
from hicdelta.contacts.between import Strip, paired_chromosomes
from hicdelta.contacts.genome import Chromsizes, chromosome_rng
from hicdelta.contacts.matrix import bin_count, coarsen, gathered
from hicdelta.rearrangements.blocks import Block
from hicdelta.rearrangements.calling import call_junctions
from hicdelta.rearrangements.edges import REACH
from hicdelta.rearrangements.pictures import coarse_picture, joined_picture
from hicdelta.rearrangements.survey import BlockSurvey, survey
from hicdelta.rearrangements.visibility import Visibility, as_if_counted, visibility

STEP = 4  # from one bin size to the next
COARSE_STEPS = 3  # beyond `coarse_resolution`
LEAST_BINS = 16  # unmasked, for a chromosome to be searched
LEAST_COARSE_BINS = 64  # and to be searched at a coarser size, where windows would otherwise hold whole arms
LEAST_NEIGHBOUR_CONTACTS = 10  # with fewer, a junction's corner pixel would often be empty
RANDOM_CORNERS = 4000  # in each class of distance, over the genome: 10 beyond the quantile in each way
LARGEST_WINDOW = np.add.outer(np.arange(REACH), np.arange(REACH)) + 1  # its pixels' distances over a junction


class GenomeSource(Protocol):
    """What the search asks of an opened map."""

    holds_counts: bool
    resolutions: tuple[int, ...]

    def counts(self, chrom: str, resolution: int, /) -> sparse.csr_array: ...

    def strip(self, chrom: str, others: Iterable[str], resolution: int, /) -> Strip: ...

    def counts_and_strip(
        self, chrom: str, resolution: int, others: Sequence[str], strip_resolution: int, /
    ) -> tuple[sparse.csr_array, Strip]: ...

    def gives_between(self, resolution: int, /) -> bool: ...


@dataclass(frozen=True)
class SearchedMap:
    """One map, with the finest bin sizes at which it is searched."""

    source: GenomeSource
    chromsizes: Chromsizes
    resolution: int
    coarse_resolution: int  # at which the whole genome has few enough bins to search every pair
    has_between: bool  # whether it has contacts between chromosomes, at that size
    coverage_resolution: int  # a multiple of both
    _seen: dict[tuple[str, int], Visibility] = field(default_factory=dict)

    @property
    def between_resolution(self) -> int:
        """The finest bin size that is searched between chromosomes, or 0."""
        return self.coarse_resolution * self.has_between

    @property
    def finest_between(self) -> int:
        """The bin size at which a junction between chromosomes is placed and measured."""
        return self.resolution if self.source.gives_between(self.resolution) else self.between_resolution

    def within(self, chrom: str, resolution: int) -> Block:
        """A chromosome's block, in bins of `resolution` bp."""
        return self._own_block(chrom, self._counted(self.source.counts(chrom, resolution), True), resolution)

    def between(self, chrom: str, others: Sequence[str], resolution: int) -> Iterator[Block]:
        """The blocks of one chromosome with each of `others`, from one reading."""
        return self._blocks_of(chrom, self.source.strip(chrom, others, resolution))

    def whole_rows(self, chrom: str, later: Sequence[str]) -> tuple[Block, Iterator[Block]]:
        """A chromosome's finest block, and its blocks with `later` ones, from one reading."""
        if not (later and self.between_resolution):
            return self.within(chrom, self.resolution), iter(())
        counts, strip = self.source.counts_and_strip(chrom, self.resolution, later, self.between_resolution)
        return self._own_block(chrom, self._counted(counts, True), self.resolution), self._blocks_of(
            chrom, strip
        )

    def levels(self, block: Block) -> Iterator[Block]:
        """The block at each bin size that leaves it enough bins, finest first. Each is STEP times the last.

        The windows of one size reach those of twice that, so a deep map goes straight to `coarse_resolution`.
        """
        least = LEAST_BINS
        while min(len(block.first.bins), len(block.second.bins)) >= least:
            yield block
            size, least = STEP * block.resolution, LEAST_COARSE_BINS
            if size > STEP**COARSE_STEPS * self.coarse_resolution:
                return
            is_deep = block.joined[1] >= STEP * LEAST_NEIGHBOUR_CONTACTS
            if block.resolution < self.coarse_resolution <= size * (STEP if is_deep else 2):
                size = self.coarse_resolution
            block = self._coarsened(block, size)

    def _counted(self, values: sparse.csr_array, is_within: bool) -> sparse.csr_array:
        return values if self.source.holds_counts else as_if_counted(values, is_within)

    def _own_block(self, chrom: str, counts: sparse.csr_array, resolution: int) -> Block:
        seen = self._seen[chrom, resolution] = visibility(chrom, counts, resolution)
        return Block(counts, seen, seen)

    def _pair_block(self, chroms: tuple[str, str], counts: sparse.csr_array, resolution: int) -> Block:
        sides = (self._seen.get((name, resolution)) or self.within(name, resolution).first for name in chroms)
        return Block(counts, *sides)

    def _blocks_of(self, chrom: str, strip: Strip) -> Iterator[Block]:
        for other in strip.partners:
            yield self._pair_block((chrom, other), self._counted(strip.of(other), False), strip.resolution)

    def _coarsened(self, block: Block, size: int) -> Block:
        (factor, rest), chrom = divmod(size, block.resolution), block.first.chrom
        if block.is_within:
            if rest or (size in self.source.resolutions and self.source.holds_counts):
                return self.within(chrom, size)
            return self._own_block(chrom, coarsen(block.counts, factor), size)
        width = block.counts.shape[1]
        counts = gathered(
            block.counts, factor, np.arange(width, dtype=np.int32) // factor, bin_count(width, factor)
        )
        return self._pair_block((chrom, block.second.chrom), counts, size)


@dataclass(frozen=True)
class MapFindings:
    """What a search keeps of one library."""

    calls: pd.DataFrame
    coverage: dict[str, Floats]  # as `copy_number` takes it, in bins of `SearchedMap.coverage_resolution`
    picture: pd.DataFrame | None
    resolution: int  # the finest at which any chromosome had enough contacts; 0 if none had
    neighbour_contacts: float  # at that size
    junction_contacts: float  # what a junction on every copy would put in the largest window


def search_library(library: SearchedMap, fdr: float, picture_size: int = 0) -> MapFindings:
    """Surveys every chromosome, and every pair of them, at each bin size that has enough contacts.

    Args:
        picture_size: The bin size of a map of the whole genome, in bp, if one is wanted.
    """
    genome = sum(library.chromsizes.values())
    parts = {chrom: length / genome for chrom, length in library.chromsizes.items()}
    surveys: list[BlockSurvey] = []
    depths: list[tuple[int, float, float]] = []
    pictures: list[dict[str, np.ndarray]] = []
    paired = paired_chromosomes(library.chromsizes)

    def take(block: Block, part: float) -> None:
        rng, drawn = chromosome_rng(0, f"{block.first.chrom} {block.second.chrom}"), block
        for level in library.levels(block):
            drawn = level if level.resolution <= picture_size else drawn
            if level.joined[1] >= LEAST_NEIGHBOUR_CONTACTS:
                surveys.append(survey(level, int(RANDOM_CORNERS * part) + 1, rng))
                if level.is_within:
                    depths.append((level.resolution, level.joined[1], level.joined[LARGEST_WINDOW].sum()))
        if picture_size and block.first.chrom in paired:
            pictures.append(coarse_picture(drawn, picture_size, library.chromsizes))

    coverage = {}
    for chrom in reversed(list(library.chromsizes)):  # so the later partners of each are known
        block, with_later = library.whole_rows(
            chrom, paired[paired.index(chrom) + 1 :] if chrom in paired else []
        )
        sums, next_ones = block.first.sums, np.pad(block.counts.diagonal(1) + 0.0, 1)
        ends = np.array([2 * sums.own + sums.total, next_ones[1:] + next_ones[:-1]])
        coverage[chrom] = _summed(ends, library.coverage_resolution // block.resolution)
        take(block, parts[chrom])
        for block in with_later:
            factor = library.coverage_resolution // block.resolution
            for axis, name in ((1, chrom), (0, block.second.chrom)):
                coverage[name][0] += _summed(block.counts.sum(axis=axis), factor)
            take(block, 2 * parts[chrom] * parts[block.second.chrom])
    by_size = pd.DataFrame(depths or [(0, np.nan, np.nan)]).groupby(0).median()
    picture = joined_picture(pictures[::-1]) if pictures else None
    return MapFindings(
        call_junctions(surveys, fdr),
        dict(reversed(coverage.items())),
        picture,
        int(by_size.index[0]),
        by_size.iat[0, 0],
        by_size[2].max(),
    )


def _summed(values: Floats, factor: int) -> Floats:
    return np.add.reduceat(values, np.arange(0, values.shape[-1], factor), axis=-1).astype(float)
