from pathlib import Path
from typing import Annotated

import typer

from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.errors import InputError
from hicdelta.tools._options import Chromosomes, Output, Resolution, Shard, Threads, new_app
from hicdelta.tools._testing import Adjust, Adjustment, Blocks, Fdr, Method, MinEffect, TestMethod

app = new_app()


@app.command()
def difftad(
    tads: Annotated[Path, typer.Option(help="The TADs to test.")],
    output: Output,
    reference: Annotated[
        list[Path] | None, typer.Option(help="A map of the reference. Repeat for each replicate.")
    ] = None,
    target: Annotated[
        list[Path] | None, typer.Option(help="A map of the target. Repeat for each replicate.")
    ] = None,
    maps: Annotated[
        list[Path] | None, typer.Option("--map", help="For one test across many conditions: each map.")
    ] = None,
    condition: Annotated[list[str] | None, typer.Option(help="The condition of each --map.")] = None,
    block: Blocks = None,
    method: TestMethod = Method.counts,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    partial: Annotated[bool, typer.Option("--partial", help="Write measurements for `adjust`.")] = False,
    shard: Shard = "1/1",
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Test each TAD for a change between conditions.

    Example: hicdelta difftad --reference wt.cool --target ko.cool --tads tads.bed -o tested.tsv
    """
    import pandas as pd

    from hicdelta.api.comparing import Comparer, possible_method
    from hicdelta.api.inputs import open_inputs
    from hicdelta.contacts.genome import in_genome_order
    from hicdelta.differential.calls import call
    from hicdelta.differential.design import Design
    from hicdelta.io.intervals import read_intervals
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.tools._parts import as_part

    if reference and target and not (maps or condition):
        paths, conditions = reference + target, [0] * len(reference) + [1] * len(target)
    elif (reference or target) and (maps or condition):
        raise InputError("--reference and --target do not go with --map and --condition", "Give one pair")
    elif maps and condition and len(maps) == len(condition) and len(set(condition)) > 1:
        paths, conditions = maps, [list(dict.fromkeys(condition)).index(name) for name in condition]
    else:
        raise InputError(
            "Two or more conditions are needed",
            "Give --reference and --target, or --map and --condition for each map",
        )
    if shard != "1/1" and not partial:
        raise InputError("A shard cannot be adjusted alone", "Add --partial, and give all parts to `adjust`")
    design = Design(conditions, block or ())
    inputs = open_inputs(paths, chromosomes, shard)
    method = possible_method(method, inputs.maps)
    comparer = Comparer(inputs.maps, design, method, resolution or inputs.tad_resolution())
    wanted = read_intervals(tads, inputs.chromsizes)
    known = wanted["chrom"].isin(inputs.chromsizes)
    if len(wanted) and not known.any():
        raise InputError(f"No TAD in {tads} lies on the maps' chromosomes", "Give TADs of the same genome")

    by_chromosome = [pair for pair in wanted.groupby("chrom") if pair[0] in inputs.chromosomes]
    by_chromosome.sort(key=lambda pair: -len(pair[1]))
    parts = parallel_map(lambda pair: comparer.measure(*pair), by_chromosome, threads)
    elsewhere = wanted[~known & (chromosomes is None) & shard.startswith("1/")]
    parts.append(elsewhere.assign(method=str(method), reason="chromosome not analysed"))
    measures = in_genome_order(pd.concat(parts), inputs.chromsizes)
    if partial:
        names = [each.name for each in inputs.maps]
        settings = (names, design, method, comparer.resolution, chromosomes, wanted.to_csv())
        write_table(as_part(measures, shard, settings), output, exact=True)
    else:
        write_table(call(measures, adjust, fdr, min_effect), output)
