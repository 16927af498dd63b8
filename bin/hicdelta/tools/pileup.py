from pathlib import Path
from typing import Annotated

import typer

from hicdelta.tools._options import Chromosomes, Output, Resolution, Threads, new_app

app = new_app()


@app.command()
def pileup(
    tads: Annotated[Path, typer.Argument(help="A table of tested TADs, such as tads.tsv.")],
    reference: Annotated[Path, typer.Option(help="The reference's map, with its replicates merged.")],
    target: Annotated[Path, typer.Option(help="The target's map, with its replicates merged.")],
    output: Output,
    svs: Annotated[Path | None, typer.Option(help="Structural variants: adds a map for each type.")] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Average the maps around unchanged TADs, changed TADs and each subtype, in both conditions.

    Example: hicdelta pileup tads.tsv --reference control.mcool --target treated.mcool -o pileup.tsv
    """
    import numpy as np

    from hicdelta.api.inputs import open_inputs
    from hicdelta.association.groups import SPAN, chromosome_keys, tested_tads
    from hicdelta.association.pileup import PIXELS, pileup_groups, pileup_table, window_sums
    from hicdelta.contacts.comparable import agreeing_beyond_tads
    from hicdelta.contacts.genome import canonical
    from hicdelta.errors import InputError
    from hicdelta.io.intervals import read_intervals
    from hicdelta.io.results import read_table, write_table
    from hicdelta.parallel import thread_stream

    inputs = open_inputs([reference, target], chromosomes)
    size = resolution or inputs.tad_resolution()
    tested = tested_tads(read_table(tads, [*SPAN, "called"]))
    keys = chromosome_keys(tested)
    if len(keys) and not keys.isin(map(canonical, inputs.chromsizes)).any():
        raise InputError(f"{tads} has none of the maps' chromosomes", "Give the maps that were tested")
    groups = pileup_groups(tested, read_intervals(svs) if svs else None)
    groups = groups[keys.isin(map(canonical, inputs.chromosomes))]

    def pile(chrom: str) -> np.ndarray:
        rows = keys.index[keys == canonical(chrom)]
        members = groups.loc[rows].to_numpy()
        maps = agreeing_beyond_tads([each.read(chrom, size) for each in inputs.maps])
        return np.array([window_sums(each, tested.loc[rows], members) for each in maps])

    with_tads = [chrom for chrom in inputs.chromosomes if (keys == canonical(chrom)).any()]
    sums = sum(thread_stream(pile, with_tads, threads), np.zeros((2, groups.shape[1], 2, PIXELS, PIXELS)))
    write_table(pileup_table(groups, sums), output)
