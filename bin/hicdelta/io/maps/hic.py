"""Reads Juicer's .hic. Its normalisation vectors are ignored: we balance the observed counts ourselves."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import hictkpy
import numpy as np
from scipy import sparse

from hicdelta.contacts.matrix import bin_count, coarsen
from hicdelta.errors import InputError, damaged
from hicdelta.io.files import input_file
from hicdelta.io.maps.base import ContactMap
from hicdelta.io.maps.values import FEWEST_PIXELS, RAW, Scale, find_scale, typed_values, usable_values

MAX_PAIRED = 100


class HicMap(ContactMap):
    def __init__(self, path: Path, detail: str | None) -> None:
        super().__init__(path)
        self._file = input_file(path)
        with self._reading():
            file = hictkpy.MultiResFile(self._file)
            self.resolutions = tuple(np.sort(file.resolutions()).tolist())
            self.chromsizes = self._lengths = file.chromosomes()
        if detail:
            named = {f"resolutions/{size}": size for size in self.resolutions}
            if detail.strip("/") not in named:
                raise InputError(f"{path} has no map {detail}", f"After :: write one of /{', /'.join(named)}")
            self.resolutions = (named[detail.strip("/")],)
        if not self.resolutions or not self.chromsizes or self.resolutions[0] < 1:
            raise InputError(f"{path} has no bins in base pairs", "Make it again with a bin size")
        with self._reading():  # their index is near the end of the file, so this shows a truncation
            hictkpy.File(self._file, self.resolutions[0]).avail_normalizations()
        scale = self._scale_at(self.resolutions[-1])
        if scale not in (RAW, None):  # each level may have been scaled on its own
            self.resolutions = self.resolutions[:1]
            scale = self._scale_at(self.resolutions[0])
        self._take_scale(scale)

    def _scale_at(self, resolution: int) -> Scale | None:
        """Its values are always floats. The shortest chromosomes with many pixels tell what they are."""
        sample = np.zeros(0)
        for chrom in sorted(self.chromsizes, key=self.chromsizes.__getitem__)[-30:]:
            sample = np.append(sample, usable_values(self._pixels(chrom, resolution)[2], self.path))
            if len(sample) > FEWEST_PIXELS:
                break
        return find_scale(sample)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (RuntimeError, ValueError, IndexError, OverflowError, MemoryError) as error:
            raise damaged(self.path, error) from error

    @cached_property
    def total(self) -> float:
        """Each pair of sequences is a separate read, so contacts between scaffolds are not counted."""
        names = list(self._lengths)
        longest = set(sorted(names, key=lambda name: -self._lengths[name])[:MAX_PAIRED])
        pairs = [
            *zip(names, names, strict=True),
            *itertools.combinations(filter(longest.__contains__, names), 2),
        ]
        total = 0.0
        with self._reading():
            file = hictkpy.File(self._file, self.resolutions[-1])
            for one, other in pairs:
                pixels = file.fetch(self._query(one), self._query(other), count_type=float, query_type="BED")
                summary = pixels.describe(["sum", "min"], keep_nans=False, keep_infs=False)
                usable_values(np.array([summary["min"] or 0.0]), self.path)
                total += summary["sum"]
        return float(round(total / self._scale.factor)) if self._scale else total

    def rough_contacts(self, chrom: str) -> float:
        return float(self.counts(chrom, self.resolutions[-1]).sum())

    def _query(self, chrom: str) -> str:
        return f"{chrom}\t0\t{self._lengths[chrom]}"

    def _pixels(self, chrom: str, resolution: int) -> list[np.ndarray]:
        with self._reading():
            file = hictkpy.File(self._file, resolution)  # one for each call, as threads cannot share it
            table = file.fetch(self._query(chrom), count_type="float32", query_type="BED").to_arrow()
        return [table[name].to_numpy() for name in ("bin1_id", "bin2_id", "count")]

    def _counts(self, chrom: str, source: int, resolution: int) -> sparse.csr_array:
        bins = [bin_count(length, source) for length in self._lengths.values()]
        index = list(self._lengths).index(chrom)
        first, n = sum(bins[:index]), bins[index]
        rows, columns, values = self._pixels(chrom, source)
        values = typed_values(values, self._scale, self.path)
        with self._reading():
            pixels = ((rows - first).astype(np.int32), (columns - first).astype(np.int32))
            counts = sparse.csr_array((values, pixels), shape=(n, n))
        counts.eliminate_zeros()
        return coarsen(counts, resolution // source)
