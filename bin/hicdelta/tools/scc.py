from typing import Annotated

import typer

from hicdelta.tools._options import Chromosomes, Maps, Outdir, Resolution, Threads, length_option, new_app

app = new_app()


@app.command()
def scc(
    maps: Maps,
    outdir: Outdir,
    condition: Annotated[
        list[str] | None, typer.Option(help="Each map's condition, in order. Adds agreement.tsv.")
    ] = None,
    smoothing: Annotated[
        int | None, typer.Option(min=0, max=100, help="HiCRep's h. By default it follows the bin size.")
    ] = None,
    max_distance: Annotated[int, length_option("The longest contact to use.")] = 5_000_000,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """HiCRep's stratum-adjusted correlation (SCC) for every pair of maps.

    Example: hicdelta scc rep1.cool rep2.cool --outdir replicates
    """
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.arrays import Floats
    from hicdelta.contacts.matrix import band
    from hicdelta.errors import InputError
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.replicates.agreement import agreement
    from hicdelta.replicates.scc import advised_smoothing, chromosome_scc, overall_scc, pair_table, smooth

    if condition and len(condition) != len(maps):
        raise InputError(f"{len(maps)} maps have {len(condition)} conditions", "Give one --condition a map")
    inputs = open_inputs(maps, chromosomes)
    names = [each.name for each in inputs.maps]
    bin_size = resolution or inputs.compartment_resolution()
    h = advised_smoothing(bin_size) if smoothing is None else smoothing

    def compare(chrom: str) -> tuple[Floats, Floats]:
        counts = (each.counts(chrom, bin_size) for each in inputs.maps)
        width = max_distance // bin_size + 1
        return chromosome_scc([smooth(band(each, min(width, each.shape[0])), h) for each in counts])

    results = parallel_map(compare, inputs.chromosomes, threads)
    tables = [pair_table(names, values) for values, _ in results]
    for chrom, table in zip(inputs.chromosomes, tables, strict=True):
        table.insert(2, "chrom", chrom)
    overall = overall_scc(results)
    write_table(pd.concat(tables), outdir / "scc_by_chromosome.tsv")
    write_table(pair_table(names, overall), outdir / "scc.tsv")
    if condition:
        verdicts = agreement(names, condition, overall)
        write_table(verdicts, outdir / "agreement.tsv")
        for row in verdicts[verdicts["verdict"] == "closer_to_other"].itertuples():
            typer.echo(f"{row.sample} is closer to {row.closest_other} than to {row.condition}.", err=True)
