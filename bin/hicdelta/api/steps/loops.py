"""The loops of one map, or one set for several conditions."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from hicdelta.api.arguments import Chromosomes, Fdr, File, Length, Threads, as_list, base_pairs, labels
from hicdelta.api.inputs import Inputs, Maps, open_inputs
from hicdelta.api.intervals import TableSource
from hicdelta.api.loop_lists import as_loops, named
from hicdelta.api.step import TableResult, step
from hicdelta.contacts.libraries import Libraries, are_captured, capture_notes
from hicdelta.contacts.resolution import in_units
from hicdelta.errors import InputError
from hicdelta.io.maps import ContactMap
from hicdelta.io.results import write_result
from hicdelta.loops import FDR, MAX_DISTANCE, sizes
from hicdelta.loops.calling import POOL, DotLevel, dots_of_conditions, loop_set, searched_diagonals
from hicdelta.loops.windows import NEAREST
from hicdelta.parallel import parallel_map
from hicdelta.results.loops import LOOPS

if TYPE_CHECKING:
    from hicdelta.report.content import Chart

NOT_COUNTS = "No loops are sought: {path} holds normalised values, and the test of a dot needs raw counts."


class Loops(TableResult):
    """A data frame with the two anchors of each loop, and the evidence for it."""

    def write(self, output: File) -> None:
        """Writes BEDPE, with a header that starts with #."""
        write_result(LOOPS, self, Path(output))

    def chart(self) -> "Chart":
        """How far apart the anchors are."""
        from hicdelta.report.step_charts import loop_lengths

        return loop_lengths(self)


@step("features", writes="file")
def loops(
    maps: Maps,
    *,
    condition: Iterable[object] | None = None,
    loops: TableSource | None = None,
    baits: TableSource | None = None,
    fdr: Fdr = FDR,
    resolution: Length | Iterable[Length] | None = None,
    max_distance: Length = MAX_DISTANCE,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> Loops:
    """Find the loops in the sum of the maps.

    Loops are dots that exceed all their local backgrounds. docs/loops.md has the method.

    Example: hicdelta loops rep1.mcool rep2.mcool -o loops.bedpe

    Args:
        maps: Contact maps, which are summed.
        condition: Each map's condition. Then the set also holds the loops that only one condition shows.
        loops: A list of loops to check against the maps' genome and convert, in place of searching.
        fdr: The false-discovery rate of the loops.
        resolution: The bin sizes to search. By default, those of 200 bp to 25 kb that the depth fills.
        max_distance: The longest loop to look for. No bin size is searched beyond 500 bins.
    """
    inputs = open_inputs(maps, chromosomes, baits=baits)
    if loops is not None:
        given = named(as_loops(loops, inputs.chromsizes)).assign(found_in="given")
        return Loops(
            given.drop(columns="selection") if (given["selection"] == 1).all() else given, settings={}
        )
    groups = by_condition(inputs.maps, labels(condition) or [POOL] * len(inputs.maps))
    wanted = sorted({base_pairs(size) for size in as_list(resolution)})
    found = find_loops(inputs, groups, wanted, fdr, base_pairs(max_distance), threads)
    found.notes = [*found.notes, *capture_notes(inputs.maps)]
    return found


def by_condition(maps: Sequence[ContactMap], conditions: Sequence[str]) -> dict[str, list[ContactMap]]:
    """In the order of first mention."""
    if len(conditions) != len(maps):
        raise InputError(
            f"{len(conditions)} conditions are given for {len(maps)} maps",
            "Give --condition once for each map",
        )
    groups: dict[str, list[ContactMap]] = {name: [] for name in conditions}
    for name, contact_map in zip(conditions, maps, strict=True):
        groups[name].append(contact_map)
    return groups


def find_loops(
    inputs: Inputs,
    groups: dict[str, list[ContactMap]],
    bin_sizes: Sequence[int] = (),
    fdr: float = FDR,
    max_distance: int = MAX_DISTANCE,
    threads: int = 1,
) -> Loops:
    """As `loops`, for maps that are open. Without `bin_sizes`, the depth chooses them."""
    settings = {"fdr": fdr, "max_distance": max_distance, "resolution": list(bin_sizes)}
    nothing = pd.DataFrame({column.name: pd.Series(dtype=column.kind) for column in LOOPS.columns})
    if normalised := [each.path for each in inputs.maps if not each.holds_counts]:
        return Loops(nothing, settings=settings, notes=[NOT_COUNTS.format(path=normalised[0])])
    if not bin_sizes:
        stored = [each.resolutions for each in inputs.maps]
        depth = sum(each.contacts_per_bp for each in inputs.maps) if sizes.offered(stored) else 0
        bin_sizes = sizes.for_loops(stored, depth)
        if bin_sizes and are_captured(inputs.maps):
            bin_sizes = sizes.for_captured(bin_sizes, stored)
        settings["resolution"] = bin_sizes
        if not bin_sizes:
            return Loops(nothing, settings=settings, notes=[sizes.why_none(stored, depth)])
    if max_distance < NEAREST * bin_sizes[0]:
        raise InputError(
            f"No loop as short as {in_units(max_distance)} shows in bins of {in_units(bin_sizes[0])}",
            f"Give a --max-distance of at least {in_units(NEAREST * bin_sizes[0])}",
        )

    def search(piece: tuple[str, list[int]]) -> dict[tuple[str, int], DotLevel]:
        chrom, family = piece
        libraries, width = Libraries(inputs.maps, chrom, family[0]), searched_diagonals(family, max_distance)
        counts = {
            name: (libraries.near(inputs.maps.index(each), width) for each in own)
            for name, own in groups.items()
        }
        found = dots_of_conditions(counts, inputs.chromsizes[chrom], family, max_distance, libraries.baits)
        return {(chrom, size): level for size, level in found.items()}

    pieces = [(chrom, family) for family in sizes.families(bin_sizes) for chrom in inputs.chromosomes]
    levels = {key: level for part in parallel_map(search, pieces, threads) for key, level in part.items()}
    found = named(loop_set(levels, inputs.chromsizes, fdr))[LOOPS.names]
    searched = ", ".join(map(in_units, bin_sizes))
    notes = [] if len(found) else [f"No loop stands out of the noise in bins of {searched}."]
    return Loops(found, settings=settings, notes=notes)
