"""Reads a chromosome in the form that each test of TADs takes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.pooling import pooled
from hicdelta.differential import Method, counts, diffdomain
from hicdelta.differential.design import Design
from hicdelta.errors import InputError
from hicdelta.io.maps import ContactMap


def possible_method(method: Method, maps: Sequence[ContactMap]) -> Method:
    normalised = [each.name for each in maps if not each.holds_counts]
    if method is Method.counts and normalised:
        print(f"{normalised[0]} holds no raw counts, so TADs are tested as in DiffDomain.", file=sys.stderr)
        return Method.diffdomain
    return method


@dataclass(frozen=True)
class Comparer:
    maps: Sequence[ContactMap]
    design: Design
    method: Method
    resolution: int

    def __post_init__(self) -> None:
        if self.method is Method.diffdomain and len(set(self.design.conditions)) > 2:
            raise InputError("DiffDomain compares only two conditions", "Test raw counts, or two at a time")

    def measure(self, chrom: str, tads: pd.DataFrame) -> pd.DataFrame:
        if self.method is Method.diffdomain:
            return diffdomain.measure(self._merged(chrom, 0), self._merged(chrom, 1), tads)
        return counts.measure(self._samples(chrom), self.design, tads)

    def difference(self, chrom: str, start: int, end: int) -> tuple[int, Floats]:
        if self.method is Method.diffdomain:
            return diffdomain.difference(self._merged(chrom, 0), self._merged(chrom, 1), start, end)
        return counts.difference(self._samples(chrom), self.design, start, end)

    def _samples(self, chrom: str) -> list[Contacts]:
        return [each.read(chrom, self.resolution) for each in self.maps]

    def _merged(self, chrom: str, condition: int) -> Contacts:
        maps = [m for m, c in zip(self.maps, self.design.conditions, strict=True) if c == condition]
        replicates = (each.read(chrom, self.resolution) for each in maps)
        return pooled(replicates, all(each.holds_counts for each in maps)) if maps[1:] else next(replicates)
