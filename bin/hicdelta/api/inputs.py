"""Opens a step's maps, and settles the chromosomes and bin sizes that its arguments leave open."""

import copy
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Union

from hicdelta.api.arguments import Chromosomes, File, as_list, with_commas
from hicdelta.api.intervals import PLACE, TableSource, as_intervals, described
from hicdelta.contacts import resolution as bin_sizes
from hicdelta.contacts.genome import Chromsizes, select
from hicdelta.errors import InputError
from hicdelta.io import maps as map_files
from hicdelta.io.maps import ContactMap, shared_chromsizes, summed
from hicdelta.io.maps.base import ONE_GENOME
from hicdelta.io.maps.builds import require_one_build
from hicdelta.io.maps.shared import require_common_bins

if TYPE_CHECKING:
    from cooler import Cooler

OneMap = Union[File, "Cooler", ContactMap]
Map = OneMap | Iterable[OneMap]  # a list stands for the sum of its replicates
Maps = OneMap | Iterable[Map] | Mapping[str, Map]  # the keys of a dict name its maps

MIN_BINS = 3  # on the longest chromosome


@dataclass(frozen=True)
class Inputs:
    maps: list[ContactMap]
    chromsizes: dict[str, int]  # all that the maps share, so that defaults are the same in every shard
    chromosomes: list[str]  # those to work on

    @property
    def names(self) -> list[str]:
        return [contact_map.name for contact_map in self.maps]

    @property
    def hold_counts(self) -> bool:
        """Whether all maps hold raw counts, and none is normalised."""
        return all(contact_map.holds_counts for contact_map in self.maps)

    @property
    def balance_notes(self) -> list[str]:
        """What to tell the user of scores of TADs and boundaries, if a map is normalised."""
        normalised = [each.name for each in self.maps if not each.holds_counts]
        outcome = "all maps are compared as balanced, and changes of strength look smaller than they are"
        return [f"{name} holds no raw counts, so {outcome}." for name in normalised[:1]]

    @property
    def _stored(self) -> bin_sizes.Stored:
        require_common_bins(self.maps)
        return [contact_map.resolutions for contact_map in self.maps]

    @property
    def _longest(self) -> int:
        return max(self.chromsizes.values())

    def tad_resolution(self) -> int:
        # Depth is costly to measure, and decides nothing if the maps offer only one size.
        size = bin_sizes.for_tads(self._stored, 0)
        if size != bin_sizes.for_tads(self._stored, float("inf")):
            size = bin_sizes.for_tads(self._stored, min(each.contacts_per_bp for each in self.maps))
        return self._fitting(size)

    def decay_resolution(self, tad_size: int | None = None) -> int:
        return bin_sizes.for_decay(self._stored, self._longest, tad_size or self.tad_resolution())

    def compartment_resolution(self) -> int:
        return self._fitting(bin_sizes.for_compartments(self._stored, self._longest))

    def structure_resolution(self) -> int:
        """For a captured region, bins follow its length, but are no finer than its depth allows."""
        if self.are_regional:
            spans = [self.covered_span(name) for name in self.maps[0].main_chromosomes]
            longest = max(end - start for start, end in spans)
            return max(bin_sizes.for_structure(self._stored, longest), self.tad_resolution())
        longest = max(each.length(each.measured_chromosome) for each in self.maps)
        return self._fitting(bin_sizes.for_structure(self._stored, min(longest, self._longest)))

    @property
    def are_regional(self) -> bool:
        """Whether the maps hold only a region, captured or cut out."""
        return all(contact_map.is_regional for contact_map in self.maps)

    def covered_span(self, chrom: str) -> tuple[int, int]:
        """What there is to model of a chromosome, in bp: all, a captured region, or (0, 0) for nothing."""
        if not self.are_regional:
            has_contacts = any(each.rough_contacts(chrom) for each in self.maps)
            return 0, self.chromsizes[chrom] if has_contacts else 0
        spans = [span for each in self.maps if each.has(chrom) and (span := each.covered_span(chrom))]
        if not spans:
            return 0, 0
        starts, ends = zip(*spans, strict=True)
        return min(starts), min(max(ends), self.chromsizes.get(chrom, max(ends)))

    def _fitting(self, size: int) -> int:
        if self._longest <= (MIN_BINS - 1) * size:
            raise InputError(
                f"The longest sequence in {self.maps[0].path} has {bin_sizes.in_units(self._longest)}, "
                f"too short to analyse in bins of {bin_sizes.in_units(size)}",
                "Give maps of chromosomes or long contigs",
            )
        return size


def open_map(source: Map) -> ContactMap:
    """A map of any format, from a path, a `Cooler`, an opened map, or a list of them to sum.

    It has `chromsizes` and `resolutions`. `read(chrom, resolution)` gives one chromosome: its sparse `counts`
    (the upper triangle) and its balancing `weights` (NaN for a masked bin).
    """
    if isinstance(source, ContactMap):
        return copy.copy(source)  # steps rename their maps
    if isinstance(source, str | os.PathLike):
        return map_files.open_map(os.fspath(source))
    if hasattr(source, "uri"):  # a Cooler; its library is slow to load just to ask
        return map_files.open_map(source.uri.removesuffix("::/"))
    if not isinstance(source, Iterable):
        raise InputError(f"{source!r} is not a map", "Give a path, a Cooler, or a list of them")
    parts = [open_map(each) for each in map_list(source)]
    if not parts:
        raise InputError("No map is given", "Give at least one")
    return summed(parts)


def map_list(sources: Maps | None) -> list[Map]:
    """One item for each map, so that those of two conditions can be counted and joined."""
    if not isinstance(sources, Mapping):
        return as_list(sources)
    maps = [open_map(source) for source in sources.values()]
    for contact_map, name in zip(maps, sources, strict=True):
        contact_map.name = str(name)
    return list(maps)


def open_inputs(
    sources: Maps,
    chromosomes: Chromosomes = None,
    shard: str = "1/1",
    genome: Chromsizes | None = None,
    baits: TableSource | None = None,
    may_be_shifted: bool = False,
) -> Inputs:
    """Opens maps of one genome, each with a name of its own.

    `shard` is I/N, for the I-th of N groups of chromosomes. A `genome` settles the chromosomes, in place of
    the maps themselves. `baits` make them captured maps.
    Maps that are shifted against each other are refused, unless they `may_be_shifted`.
    """
    maps = [open_map(source) for source in map_list(sources)]
    if not maps:
        raise InputError("No map is given", "Give at least one")
    wanted = with_commas(chromosomes)
    chromsizes = dict(genome) if genome else shared_chromsizes(maps, wanted)
    for contact_map in maps:
        contact_map.take_lengths(chromsizes)
    _name_apart(maps)
    if baits is not None:
        give_baits(maps, baits, chromsizes)
    selected = select(chromsizes, wanted, shard)
    if not may_be_shifted:
        require_one_build(maps, selected)
    return Inputs(maps, chromsizes, selected)


def give_baits(maps: Iterable[ContactMap], source: TableSource, chromsizes: Chromsizes) -> None:
    """Tells each map its baits. A list of another genome is refused."""
    baits = as_intervals(source, chromsizes)[PLACE]
    lengths = baits["chrom"].map(dict(chromsizes))
    if lengths.isna().all():
        raise InputError(f"No bait in {described(source)} lies on the maps' chromosomes", ONE_GENOME)
    if (is_beyond := baits["start"] >= lengths).any():
        chrom, start, _ = baits[is_beyond].iloc[0]
        raise InputError(
            f"{described(source)} has a bait at {chrom}:{start:,}, past that chromosome's end", ONE_GENOME
        )
    for contact_map in maps:
        contact_map.baits = baits


def _name_apart(maps: Sequence[ContactMap]) -> None:
    """Juicer calls every map inter_30.hic, so namesakes are labelled by as much of the path as differs."""
    for name in {each.name for each in maps}:
        namesakes = [each for each in maps if each.name == name]
        paths = [each.path.absolute() for each in namesakes]
        if len(set(paths)) > 1:
            common = os.path.commonpath(paths)
            for each, path in zip(namesakes, paths, strict=True):
                each.name = "_".join((*path.relative_to(common).parts[:-1], name))
                if [other.parent for other in paths].count(path.parent) > 1:
                    each.name += path.name.removeprefix(name)
    seen: Counter[str] = Counter()
    for each in maps:  # one file can hold several maps
        seen[each.name] += 1
        if seen[each.name] > 1:
            each.name += f"_{seen[each.name]}"
