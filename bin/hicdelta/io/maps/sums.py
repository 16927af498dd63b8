"""Several files that are read as one map: replicates, lanes of a library, or its chromosomes."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property

from scipy import sparse

from hicdelta.contacts.between import total_bins
from hicdelta.contacts.genome import Chromsizes, canonical
from hicdelta.contacts.matrix import Contacts, bin_count
from hicdelta.contacts.overview import Overview, summed_overviews
from hicdelta.contacts.resolution import (
    Stored,
    as_length,
    finest_common,
    require_within_limit,
    source_resolution,
)
from hicdelta.contacts.weights import weights_for
from hicdelta.errors import InputError
from hicdelta.io.maps.base import ContactMap
from hicdelta.io.maps.builds import require_one_build
from hicdelta.io.maps.copies import require_distinct
from hicdelta.io.maps.shared import agreed_length, nothing_shared, require_common_bins


def summed(parts: Sequence[ContactMap]) -> ContactMap:
    """One map with the contacts of all `parts`."""
    return parts[0] if len(parts) == 1 else SummedMap(parts)


class SummedMap(ContactMap):
    def __init__(self, parts: Sequence[ContactMap]) -> None:
        first = parts[0]
        super().__init__(first.path)
        if other := next((each for each in parts if each.holds_counts != first.holds_counts), None):
            counts, normalised = (first, other) if first.holds_counts else (other, first)
            raise InputError(
                f"Counts in {counts.path} and normalised values in {normalised.path} cannot be merged",
                "Give raw counts for every map",
            )
        require_common_bins(parts)
        self.parts, self.name, self.holds_counts = parts, first.name, first.holds_counts
        self.prepared = all(each.prepared for each in parts)
        self.baits = next((each.baits for each in parts if each.baits is not None), None)
        self.notes = [note for each in parts for note in each.notes]
        self.resolutions = _given_by_all([each.resolutions for each in parts])

        names = _chromosomes(parts)
        self.chromsizes = {name: max(each.length(name) for each in self._holders(name)) for name in names}
        self.exact_lengths = all(any(each.exact_lengths for each in self._holders(name)) for name in names)
        self.chromsizes |= {name: agreed_length(name, self._holders(name)) for name in self.main_chromosomes}
        require_distinct(parts)
        require_one_build(parts, names)

    def _holders(self, chrom: str) -> list[ContactMap]:
        return [each for each in self.parts if each.has(chrom)]

    @property
    def total(self) -> float:
        return sum(each.total for each in self.parts)

    @property
    def library_bp(self) -> int:
        return max(sum(self.chromsizes.values()), *(each.library_bp for each in self.parts))

    def contacts_within(self, chrom: str) -> float:
        return sum(each.contacts_within(chrom) for each in self._holders(chrom))

    def rough_contacts(self, chrom: str) -> float:
        return sum(each.rough_contacts(chrom) for each in self._holders(chrom))

    @property
    def _shows_capture(self) -> bool:
        """A part that was scanned knows this, but may no longer hold its counts."""
        return any(each._shows_capture for each in self.parts)

    @cached_property
    def overview_resolution(self) -> int:
        return math.lcm(*(each.overview_resolution for each in self.parts))

    def _new_overview(self, chrom: str) -> Overview:
        parts = [each.overview(chrom) for each in self._holders(chrom)]
        return summed_overviews(parts, self.overview_resolution, self.chromsizes[chrom])

    def take_lengths(self, chromsizes: Chromsizes) -> None:
        super().take_lengths(chromsizes)
        for each in self.parts:
            each.take_lengths({chrom: length for chrom, length in chromsizes.items() if each.has(chrom)})

    def _counts(self, chrom: str, source: int, resolution: int) -> sparse.csr_array:
        n = bin_count(self.chromsizes[chrom], resolution)
        total = None
        for each in self._holders(chrom):
            counts = each.counts(chrom, resolution)
            counts.resize((n, n))
            total = counts if total is None else total + counts
        return total

    @cached_property
    def between_resolutions(self) -> tuple[int, ...]:
        """Empty if a part has none, since the sum would seem to have fewer than its depth implies."""
        stored = [each.between_resolutions for each in self.parts]
        return _given_by_all(stored) if all(stored) else ()

    def _strip(self, chrom: str, partners: Chromsizes, source: int, resolution: int) -> sparse.csr_array:
        shape = bin_count(self.chromsizes[chrom], resolution), total_bins(partners, resolution)
        total = sparse.csr_array(shape, dtype=int if self.holds_counts else float)
        for each in self._holders(chrom):
            counts = each.strip(chrom, filter(each.has, partners), resolution).among(partners).counts
            counts.resize(shape)
            total = total + counts if total.nnz else counts
        return total

    def read(self, chrom: str, resolution: int | str) -> Contacts:
        size = as_length(resolution)
        require_within_limit(self.length(chrom), size)
        counts, holders = self.counts(chrom, size), self._holders(chrom)
        is_summed = len(holders) > 1 or size > min(holders[0].resolutions)
        weights = weights_for(counts, self.holds_counts, is_summed)
        return Contacts(chrom, self.length(chrom), size, counts, weights)


def _given_by_all(stored: Stored) -> tuple[int, ...]:
    sizes = sorted({finest_common(stored)}.union(*stored))
    return tuple(size for size in sizes if all(source_resolution(own, size) for own in stored))


def _chromosomes(parts: Sequence[ContactMap]) -> list[str]:
    """Those that all parts list or, if none of the parts lists a whole genome, that any does."""
    spellings: dict[str, str] = {}
    for name in itertools.chain.from_iterable(each.chromsizes for each in parts):
        spellings.setdefault(canonical(name), name)
    several = [each for each in parts if len(each.chromsizes) > 1]
    has_genome = any(each.exact_lengths for each in several)
    must_agree = parts if has_genome else several
    shared = [name for name in spellings.values() if all(each.has(name) for each in must_agree)]
    if not shared:
        raise nothing_shared(must_agree)
    return shared if has_genome else list(spellings.values())
