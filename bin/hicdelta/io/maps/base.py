"""What every format's reader provides, and what is built on that."""

from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from hicdelta.arrays import Floats
from hicdelta.contacts.balance import balancing_weights
from hicdelta.contacts.genome import Chromsizes, canonical, spelled_as
from hicdelta.contacts.matrix import Contacts, bin_count
from hicdelta.contacts.pooling import among
from hicdelta.contacts.resolution import (
    as_length,
    for_depth,
    in_units,
    require_within_limit,
    source_resolution,
)
from hicdelta.errors import InputError
from hicdelta.io.source import COMPRESSED

PIXELS_AT_ONCE = 1 << 24
MAX_COUNT = 2**31 - 1
LEAST_PARTNER_SHARE = 0.5  # of the median bin's
ONE_GENOME = "Use maps and files of one assembly"
ONE_NAMING = f"{ONE_GENOME}. If they only name its chromosomes differently, give a table with --aliases"


class ContactMap(ABC):
    """Reads one chromosome at a time, under any spelling, at any multiple of a stored bin size."""

    chromsizes: dict[str, int]
    resolutions: tuple[int, ...]
    holds_counts: bool  # false where the values are already normalised
    exact_lengths = True  # false where a chromosome is only known to reach its last bin
    prepared = False  # written by hicdelta, so its chromosomes are chosen and its weights are ours

    def __init__(self, path: Path) -> None:
        self.path = path
        self._spellings: dict[str, str] = {}
        stem = Path(COMPRESSED.sub("", path.name)).stem
        self.name = "stdin" if stem == "-" else stem  # the label in result tables

    @property
    @abstractmethod
    def total(self) -> float:
        """All contacts of the library, those between chromosomes too."""

    @property
    def library_bp(self) -> int:
        """The length of the genome over which `total` was counted."""
        return sum(self.chromsizes.values())

    @abstractmethod
    def _counts(self, chrom: str, source: int, resolution: int) -> sparse.csr_array:
        """The upper triangle of one of the file's chromosomes, coarsened from the stored size `source`."""

    def _stored_weights(self, chrom: str, resolution: int) -> Floats | None:
        """Weights that need not be computed again."""
        return None

    def counts(self, chrom: str, resolution: int | str) -> sparse.csr_array:
        """The upper triangle of a chromosome, bins × bins. `resolution` is a bin size: 100000 or "100kb"."""
        own, resolution = self._own(chrom), as_length(resolution)
        require_within_limit(self.chromsizes[own], resolution)
        counts = self._counts(own, self.source_of(resolution), resolution)
        n = bin_count(self.chromsizes[own], resolution)
        if counts.shape != (n, n):
            counts.resize((n, n))
        return counts

    def read(self, chrom: str, resolution: int | str) -> Contacts:
        """A chromosome's counts, as `counts` gives them, with a balancing weight for each bin."""
        resolution = as_length(resolution)
        counts = self.counts(chrom, resolution)
        weights = self._stored_weights(self._own(chrom), resolution)
        if weights is None or len(weights) != counts.shape[0]:
            weights = weights_for(counts, self.holds_counts, is_summed=resolution > min(self.resolutions))
        return Contacts(chrom, self.length(chrom), resolution, counts, weights)

    def source_of(self, resolution: int) -> int:
        source = source_resolution(self.resolutions, resolution)
        if source is None:
            raise InputError(
                f"{self.path} cannot give {in_units(resolution)} bins",
                f"Choose a multiple of {in_units(min(self.resolutions))}",
            )
        return source

    def contacts_within(self, chrom: str) -> float:
        return float(self._overview(chrom)[0].sum())

    @cached_property
    def contacts_per_bp(self) -> float:
        """The depth within the longest chromosome that has contacts, over its bins that have any.

        So it is the same in every format, with or without the contacts between chromosomes, and for a map
        that covers only part of its genome.
        """
        for chrom in sorted(self.chromsizes, key=lambda name: -self.chromsizes[name]):
            counts, size = self._overview(chrom)
            if covered := np.count_nonzero(coverage_of(counts)):
                return float(counts.sum() / (covered * size))
        return 0.0

    def _overview(self, chrom: str) -> tuple[sparse.csr_array, int]:
        size = for_depth([self.resolutions])
        return self.counts(chrom, size), size

    def length(self, chrom: str) -> int:
        return self.chromsizes[self._own(chrom)]

    def require_length(self, chrom: str, length: int, source: str) -> None:
        """Refuses a length that cannot be true. Our own may be rounded up to the bin, or fall short."""
        own, size = self.length(chrom), min(self.resolutions)
        is_rounded = own % size == 0 and 0 < own - length < size
        if own != length and not is_rounded and (self.exact_lengths or own > length):
            raise InputError(
                f"The genomes differ: {chrom} has {length:,} bp in {source}, "
                f"but {'' if self.exact_lengths else 'reaches '}{own:,} bp in {self.path}",
                ONE_GENOME,
            )

    def take_lengths(self, chromsizes: Chromsizes) -> None:
        """Makes its matrices as large as those of the maps that it is compared with."""
        for chrom, length in chromsizes.items():
            self.require_length(chrom, length, "the chromosome sizes")
        self.chromsizes = self.chromsizes | {self._own(name): size for name, size in chromsizes.items()}

    def scan(self) -> None:
        """Looks for bad values that opening the map did not read. Only its description is used afterwards."""
        if not self.contacts_per_bp or not self.total:
            raise InputError(f"{self.path} holds no contacts within a chromosome", "Give a map that has some")

    def _own(self, chrom: str) -> str:
        """The file's own spelling of a chromosome."""
        if not self.has(chrom):
            raise InputError(f"{self.path} has no chromosome {chrom}", ONE_NAMING)
        return chrom if chrom in self.chromsizes else self._spellings[canonical(chrom)]

    def has(self, chrom: str) -> bool:
        """Whether it lists the chromosome, under any spelling."""
        if chrom in self.chromsizes:
            return True
        if canonical(chrom) not in self._spellings:  # aliases may have been given since the last look
            self._spellings = spelled_as(self.chromsizes)
        return canonical(chrom) in self._spellings


def coverage_of(counts: sparse.csr_array) -> Floats:
    return counts.sum(axis=0) + counts.sum(axis=1)


def weights_for(counts: sparse.csr_array, holds_counts: bool, is_summed: bool) -> Floats:
    """Normalised values are left as they are, unless bins or maps were summed, which undoes their balance.

    Normalising blows a poor bin's few contacts up to a full coverage, so only its few partners show it.
    """
    if holds_counts:
        return balancing_weights(counts)
    partners = coverage_of(counts > 0)
    least = LEAST_PARTNER_SHARE * np.median(partners[partners > 0]) if partners.any() else 1
    valid = partners >= least
    return balancing_weights(among(counts, valid)) if is_summed else np.where(valid, 1.0, np.nan)


def usable_values(values: np.ndarray, path: Path) -> np.ndarray:
    """Refuses negative values. NaN and infinity, which mark masked bins, become 0."""
    if values.dtype.kind == "f":
        values = np.where(np.isfinite(values), values, 0).astype(np.float64, copy=False)
    if len(values) and values.min() < 0:
        raise InputError(
            f"{path} holds negative values, such as {values.min():g}",
            "Give raw counts, not a difference, logarithm or correlation",
        )
    return values


def are_whole(values: np.ndarray) -> bool:
    """Within rounding, as counts that were multiplied by weights and divided again are."""
    return values.dtype.kind != "f" or bool((abs(values - np.rint(values)) <= 1e-6 * values).all())


def typed_values(values: np.ndarray, holds_counts: bool, path: Path) -> np.ndarray:
    """Counts as int32, however they are stored, and normalised values as float64."""
    values = usable_values(values, path)
    if not holds_counts:
        return values.astype(np.float64, copy=False)
    if values.dtype == np.int32:
        return values
    if not are_whole(values):
        raise InputError(f"{path} mixes whole counts with normalised values", "Give raw counts throughout")
    if values.max(initial=0) > MAX_COUNT:
        raise InputError(f"{path} has a pixel of more than {MAX_COUNT:,} contacts", "Give raw counts")
    return np.rint(values).astype(np.int32)
