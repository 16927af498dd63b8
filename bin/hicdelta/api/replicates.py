"""Several maps that a step reads as one."""

from collections.abc import Sequence

from scipy import sparse

from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.resolution import finest_common, source_resolution
from hicdelta.errors import InputError
from hicdelta.io.maps import ContactMap
from hicdelta.io.maps.base import weights_for


class MergedMap(ContactMap):
    """The sum of replicates, as `prepare` would write it. They must already have the same `chromsizes`."""

    def __init__(self, replicates: Sequence[ContactMap], chromsizes: dict[str, int]) -> None:
        first = replicates[0]
        super().__init__(first.path)
        if any(each.holds_counts != first.holds_counts for each in replicates):
            raise InputError(
                "Raw counts and normalised values cannot be merged", "Give raw counts for every map"
            )
        stored = [each.resolutions for each in replicates]
        sizes = {finest_common(stored)}.union(*stored)
        self.resolutions = tuple(
            size for size in sorted(sizes) if all(source_resolution(own, size) for own in stored)
        )
        self.name, self.holds_counts = first.name, first.holds_counts
        self.chromsizes, self.replicates = chromsizes, replicates
        self.exact_lengths = any(each.exact_lengths for each in replicates)

    @property
    def total(self) -> float:
        return sum(each.total for each in self.replicates)

    @property
    def library_bp(self) -> int:
        return max(each.library_bp for each in self.replicates)

    def _counts(self, chrom: str, source: int, resolution: int) -> sparse.csr_array:
        parts = (each.counts(chrom, resolution) for each in self.replicates)
        return sum(parts, next(parts))

    def read(self, chrom: str, resolution: int) -> Contacts:
        counts = self.counts(chrom, resolution)
        weights = weights_for(counts, self.holds_counts, is_summed=True)
        return Contacts(chrom, self.length(chrom), resolution, counts, weights)
