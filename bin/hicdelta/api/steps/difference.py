"""One TAD's difference matrix."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hicdelta.api.arguments import File, Length, base_pairs
from hicdelta.api.comparing import Blocks, Experiment, open_experiment
from hicdelta.api.inputs import Map
from hicdelta.api.step import TableResult, step
from hicdelta.arrays import Floats
from hicdelta.contacts.genome import parse_region
from hicdelta.contacts.libraries import Libraries
from hicdelta.contacts.offsets import fit_offsets
from hicdelta.contacts.resolution import require_within_limit
from hicdelta.differential import Method
from hicdelta.differential.normalised import for_offsets
from hicdelta.differential.pictures import residuals
from hicdelta.differential.spans import MAX_BINS, snap
from hicdelta.errors import InputError, NotComputable
from hicdelta.features.tads import diffdomain
from hicdelta.features.tads.scoring import obstacle
from hicdelta.io.bands import BandFile
from hicdelta.io.results import write_table

if TYPE_CHECKING:
    from hicdelta.report.content import Chart


class Difference(TableResult):
    """A data frame with chrom, start and end of each bin, and then a column for each bin."""

    def write(self, output: File) -> None:
        write_table(self, Path(output))

    def chart(self) -> "Chart":
        """The region's map of differences."""
        from hicdelta.report import charts
        from hicdelta.report.content import Chart

        values = self.iloc[:, 3:].to_numpy(float)
        limit, place = (
            np.nanmax(abs(values), initial=1),
            (self["chrom"].iloc[0], self["start"].min(), self["end"].max()),
        )
        return Chart("Target less reference", "", charts.square(values, *place, "SDs", (-limit, limit)))


@step("changes", writes="file")
def difference(
    region: str,
    reference: Iterable[Map],
    target: Iterable[Map],
    *,
    block: Blocks = None,
    method: Method = Method.counts,
    resolution: Length | None = None,
) -> Difference:
    """Write a TAD's normalised difference matrix, target over reference.

    Each pixel's value is in SDs of counting noise or, by DiffDomain's method, its standardised log ratio.

    Example: hicdelta difference chr6:43.6-44.1Mb --reference wt.cool --target ko.cool -o tad.tsv

    Args:
        region: A TAD or another region, such as chr6:43,605,000-44,050,000.
        reference: The reference's maps, one for each replicate.
        target: The target's maps, one for each replicate.
        method: Our test of counts, or DiffDomain as published.
    """
    experiment = open_experiment(reference, target, block, None)
    inputs = experiment.inputs
    size = base_pairs(resolution) or inputs.tad_resolution()
    chrom, start, end = parse_region(region, inputs.chromsizes)
    require_within_limit(inputs.chromsizes[chrom], size)
    try:
        if method is Method.diffdomain:
            before, after = experiment.merged(chrom, size)
            first, values = diffdomain.difference(before, after, start, end)
        else:
            first, values = _residuals(experiment, chrom, start, end, size)
    except NotComputable as error:
        raise InputError(f"{region} cannot be compared ({error})", "Choose another region") from error
    starts = pd.RangeIndex(first, first + len(values)) * size
    ends = (starts + size).to_numpy().clip(max=inputs.chromsizes[chrom])
    bins = pd.DataFrame({"chrom": chrom, "start": starts, "end": ends})
    table = bins.join(pd.DataFrame(values, columns=starts))
    return Difference(table, settings={"method": method, "resolution": size})


def _residuals(experiment: Experiment, chrom: str, start: int, end: int, size: int) -> tuple[int, Floats]:
    span = snap(np.array([start, end]), size, -(-experiment.inputs.chromsizes[chrom] // size))
    libraries = Libraries(experiment.inputs.maps, chrom, size)
    width = int(np.clip(span[1] - span[0], 1, MAX_BINS))
    offsets = fit_offsets(
        for_offsets(libraries, width), size, width, BandFile(), spikes=lambda: libraries.spikes
    )
    if reason := obstacle(span, offsets.valid):
        raise NotComputable(reason)
    return int(span[0]), residuals(offsets, experiment.is_target.tolist(), experiment.blocks, *span)
