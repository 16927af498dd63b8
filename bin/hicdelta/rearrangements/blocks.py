"""The contacts within one chromosome or between two, and the patches around points of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from hicdelta.arrays import Floats, Ints
from hicdelta.rearrangements.visibility import Visibility


@dataclass(frozen=True)
class Block:
    """Within a chromosome `counts` is the upper triangle, and `first` is `second`."""

    counts: sparse.csr_array
    first: Visibility
    second: Visibility

    @property
    def is_within(self) -> bool:
        return self.first is self.second

    @property
    def resolution(self) -> int:
        return self.first.resolution

    @property
    def is_empty(self) -> bool:
        return not (len(self.first.bins) and len(self.second.bins))

    @cached_property
    def usual(self) -> Floats:
        """The contacts of two usual bins by their distance. Between chromosomes there is one value."""
        if self.is_within:
            return self.first.decay
        return np.array(
            [(self.counts.data.sum() + 1) / max(self.first.bias.sum() * self.second.bias.sum(), 1)]
        )

    @cached_property
    def joined(self) -> Floats:
        """The contacts of two usual bins by their distance over a junction that every copy has."""
        length = min(len(self.first.decay), len(self.second.decay))
        return np.sqrt(self.first.decay[:length] * self.second.decay[:length])

    @cached_property
    def arrays(self) -> tuple[Ints, Ints, np.ndarray, Floats, Floats]:
        """indptr, indices, values and both biases, in the types that the compiled loops take."""
        counts = self.counts if self.counts.has_sorted_indices else self.counts.sorted_indices()
        values = np.require(counts.data, np.int32 if counts.dtype == np.int32 else float, ["C", "W"])
        indptr, indices = (np.require(each, np.int32, ["C", "W"]) for each in (counts.indptr, counts.indices))
        return indptr, indices, values, self.first.bias, self.second.bias

    def places(self, corners: Ints) -> Ints:
        """Corners × 2: ranks among the unmasked bins. A masked bin gives way to the next inside."""
        is_back = corners[:, 2:] < 0
        ranks = [
            (np.searchsorted(side.bins, corners[:, axis] + is_back[:, axis]) - is_back[:, axis]).clip(
                0, len(side.bins) - 1
            )
            for axis, side in enumerate((self.first, self.second))
        ]
        return np.column_stack(ranks)

    def patches(self, corners: Ints, reach: int, layers: int = 3) -> Floats:
        """The pixels around some corners. Masked bins are stepped over.

        Args:
            corners: Corners × 4: the corner pixel's row and column, and for each the way that the quadrant
                runs from it: 1 to higher bins, −1 to lower ones.
            reach: The bins to take on each side of each break.
            layers: 2 spares the last.

        Returns:
            3 × corners × 2 reach × 2 reach, in contacts: the observed, the expected without a junction, and
            what one on every copy would add. Each patch is turned so that its quadrant is [reach:, reach:].
            All three are 0 past an end, and on and below the main diagonal.
        """
        from hicdelta.rearrangements.corner_kernels import fill_patches

        patches = np.zeros((layers, len(corners), 2 * reach, 2 * reach), np.float32)
        if len(corners) and not self.is_empty:
            ranked = np.column_stack([self.places(corners), corners[:, 2:]]).astype(np.int64)
            bins = self.first.bins, self.second.bins, self.second.ranks
            fill_patches(*self.arrays, *bins, self.usual, self.joined, self.is_within, ranked, patches)
        return patches
