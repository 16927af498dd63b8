"""One chromosome of several libraries, as every score takes it: without spikes, and captured alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.baits import distant_coverage, enriched_bins, listed_bins
from hicdelta.contacts.balance import balancing_weights, rebalanced
from hicdelta.contacts.capture import Capture, fit_capture, weak_baits, with_common_capture
from hicdelta.contacts.coverage import Coverage, coverage, coverage_from
from hicdelta.contacts.genome import canonical
from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.spikes import without_spikes

CAPTURED = "the maps are captured by baits, which decide what is seen of each bin"

CAPTURE_NOTE = (
    "The maps are captured by baits, as in promoter capture or HiChIP. Each pair's chance of capture "
    "is allowed for, and compartments and 3D models are NA."
)


@dataclass(frozen=True)
class WithoutSpikes:
    """A chromosome of a prepared map, which stores what its spikes change."""

    contacts: Contacts  # it may have only the pixels near the diagonal, but has the weights of all
    sums: Floats  # of all pixels, as `coverage_from` takes them
    spikes: Ints  # as `without_spikes` gives them


class Readable(Protocol):
    """What is used of an opened map."""

    @property
    def holds_counts(self) -> bool: ...

    @property
    def baits(self) -> pd.DataFrame | None: ...

    @property
    def is_captured(self) -> bool: ...

    def counts(self, chrom: str, resolution: int, /) -> sparse.csr_array: ...

    def read(self, chrom: str, resolution: int, /) -> Contacts: ...

    def stored_without_spikes(
        self, chrom: str, resolution: int, diagonals: int | None, /
    ) -> WithoutSpikes | None: ...


def are_captured(maps: Sequence[Readable]) -> bool:
    """Whether any is of promoter capture or HiChIP. A captured region is an ordinary map within its ends."""
    return any(each.is_captured for each in maps)


def capture_notes(maps: Sequence[Readable]) -> list[str]:
    """What to tell the user, if the maps are captured."""
    if any(each.baits is not None for each in maps):
        return [CAPTURE_NOTE]
    return [f"{CAPTURE_NOTE} The baits were read off the coverage; --baits gives them."] * are_captured(maps)


def read_without_spikes(
    source: Readable, chrom: str, resolution: int, diagonals: int | None = None
) -> Contacts:
    """One chromosome of one map, with weights that no longer allow for its spikes.

    With `diagonals`, the pixels beyond these may be missing.
    """
    return _with_spikes_apart(source, chrom, resolution, diagonals)[0]


def _with_spikes_apart(
    source: Readable, chrom: str, resolution: int, diagonals: int | None = None
) -> tuple[Contacts, Ints]:
    if not source.is_captured and (stored := source.stored_without_spikes(chrom, resolution, diagonals)):
        return stored.contacts, stored.spikes
    return despiked(source.read(chrom, resolution), source.holds_counts, source.is_captured)


def despiked(raw: Contacts, holds_counts: bool = True, is_captured: bool = False) -> tuple[Contacts, Ints]:
    """As `without_spikes`, with weights to match. The pixels keep their places among the stored values."""
    counts, spikes = without_spikes(raw.counts, holds_counts, is_captured)
    if counts is raw.counts:
        return raw, spikes
    return replace(raw, counts=counts, weights=rebalanced(raw.weights, raw.counts, counts)), spikes


class Libraries:
    """Gives each map's upper triangle in turn, as often as it is asked. Only one is held at a time."""

    def __init__(self, maps: Sequence[Readable], chrom: str, resolution: int) -> None:
        self._maps, self._chrom, self._resolution = maps, chrom, resolution
        self._spikes: dict[int, Ints] = {}

    @property
    def hold_counts(self) -> bool:
        return all(each.holds_counts for each in self._maps)

    def __iter__(self) -> Iterator[sparse.csr_array]:
        return (self[index] for index in range(len(self._maps)))

    def __getitem__(self, index: int) -> sparse.csr_array:
        return self._captured_alike(index, self._alone(index))

    def _alone(self, index: int) -> sparse.csr_array:
        """One library without its spikes, and with its own chances of capture."""
        own = self._maps[index]
        if not own.is_captured and (stored := own.stored_without_spikes(self._chrom, self._resolution, None)):
            self._spikes[index] = stored.spikes
            return stored.contacts.counts
        counts = own.counts(self._chrom, self._resolution)
        counts, self._spikes[index] = without_spikes(counts, own.holds_counts, own.is_captured)
        return counts

    def _stored(self, index: int, diagonals: int) -> WithoutSpikes | None:
        if are_captured(self._maps):
            return None
        if stored := self._maps[index].stored_without_spikes(self._chrom, self._resolution, diagonals):
            self._spikes[index] = stored.spikes
        return stored

    def near(self, index: int, diagonals: int) -> sparse.csr_array:
        """At least the first `diagonals` of one library."""
        return stored.contacts.counts if (stored := self._stored(index, diagonals)) else self[index]

    def near_and_sums(self, diagonals: int) -> Iterator[tuple[sparse.csr_array, Coverage]]:
        """At least the first `diagonals` of what iterating gives, and the sums of all of it."""
        for index in range(len(self._maps)):
            if stored := self._stored(index, diagonals):
                yield stored.contacts.counts, coverage_from(stored.sums, self._resolution)
            else:
                counts = self[index]
                yield counts, coverage(counts, self._resolution)

    def balanced_near_and_sums(self, diagonals: int) -> Iterator[tuple[Contacts, Coverage]]:
        """The same, with the weights of `balanced`."""
        for index in range(len(self._maps)):
            if stored := self._stored(index, diagonals):
                yield stored.contacts, coverage_from(stored.sums, self._resolution)
            else:
                contacts = self._balanced(index)
                yield contacts, coverage(contacts.counts, self._resolution)

    def balanced(self) -> Iterator[Contacts]:
        """The same counts as iterating gives, with their balancing weights."""
        return map(self._balanced, range(len(self._maps)))

    def _balanced(self, index: int) -> Contacts:
        contacts, self._spikes[index] = _with_spikes_apart(self._maps[index], self._chrom, self._resolution)
        if not self._captures:
            return contacts
        counts = self._captured_alike(index, contacts.counts)
        return replace(contacts, counts=counts, weights=balancing_weights(counts))

    @property
    def spikes(self) -> Ints:
        """The row and column (spikes × 2) of the lone pixels of all libraries that were read so far."""
        return np.vstack([np.zeros((0, 2), int), *self._spikes.values()])

    @cached_property
    def baits(self) -> Bools | None:
        """For each bin, whether it holds a listed bait, or its coverage shows one. None for ordinary maps."""
        if not are_captured(self._maps):
            return None
        pool = reduce(add, map(self._alone, range(len(self._maps))))
        found = enriched_bins(distant_coverage(pool))
        for listed in (each.baits for each in self._maps if each.baits is not None):
            names = [name for name in listed["chrom"].unique() if canonical(name) == canonical(self._chrom)]
            found |= listed_bins(listed[listed["chrom"].isin(names)], len(found), self._resolution)
        return found | weak_baits(pool, found)

    @cached_property
    def _captures(self) -> list[Capture]:
        if len(self._maps) < 2 or not self.hold_counts or self.baits is None:
            return []
        return [fit_capture(self._alone(index), self.baits) for index in range(len(self._maps))]

    def _captured_alike(self, index: int, counts: sparse.csr_array) -> sparse.csr_array:
        return (
            with_common_capture(counts, self._captures[index], self._captures) if self._captures else counts
        )
