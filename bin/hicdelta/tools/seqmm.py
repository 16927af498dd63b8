from pathlib import Path
from typing import Annotated

import typer

from hicdelta.errors import InputError
from hicdelta.tools._options import Chromosomes, Outdir, Resolution, Seed, Threads, new_app

app = new_app()

STRUCTURE_BAND = 60
STRUCTURE_CLUSTERS = 2


@app.command()
def seqmm(
    outdir: Outdir,
    contact_map: Annotated[Path | None, typer.Argument(metavar="[MAP]", help="A contact map.")] = None,
    structure: Annotated[Path | None, typer.Option(help="A PDB or mmCIF file, in place of a map.")] = None,
    band: Annotated[
        int | None, typer.Option(min=1, help="The band N_b, in bins or atoms. By default 6 Mb, or 60 atoms.")
    ] = None,
    clusters: Annotated[
        int | None, typer.Option(min=1, help="By default, one for each 2 Mb, or 2 in a structure.")
    ] = None,
    eta: Annotated[float, typer.Option(min=0.001, help="The reach of the rigidity function, in Å.")] = 8,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    seed: Seed = 0,
    threads: Threads = 1,
) -> None:
    """Run the SeqMM paper's analyses on a map or a structure: both types, their sweeps, the summation.

    Example: hicdelta seqmm imr90.mcool --chromosomes chr22 --outdir seqmm
    """
    from hicdelta.api.inputs import open_inputs
    from hicdelta.compartments.multiscale import MAX_POINTS, Settings, analyse, joined, rigidity_contacts
    from hicdelta.compartments.seqmm import PAPER_BAND
    from hicdelta.io.models import read_points
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map

    if structure and not contact_map:
        points = read_points(structure)
        if len(points) > MAX_POINTS:
            raise InputError(
                f"{structure} has {len(points):,} atoms, and the limit is {MAX_POINTS:,}",
                "Keep one atom of each residue",
            )
        settings = Settings(band or STRUCTURE_BAND, clusters or STRUCTURE_CLUSTERS, seed)
        results = [analyse(rigidity_contacts(points, eta), settings, is_structure=True)]
    elif contact_map and not structure:
        inputs = open_inputs([contact_map], chromosomes)
        size = resolution or inputs.compartment_resolution()
        if (longest := max(inputs.chromsizes[chrom] for chrom in inputs.chromosomes)) > MAX_POINTS * size:
            raise InputError(
                f"A chromosome has {longest // size:,} bins, and the limit is {MAX_POINTS:,}",
                "Choose a coarser --resolution, or shorter --chromosomes",
            )
        settings = Settings(band or max(round(PAPER_BAND / size), 2), clusters, seed)
        results = parallel_map(
            lambda chrom: analyse(inputs.maps[0].read(chrom, size), settings, is_structure=False),
            inputs.chromosomes,
            threads,
        )
    else:
        raise InputError("seqmm takes one input", "Give either a contact map or --structure")
    for name, table in joined(results).items():
        write_table(table, outdir / f"{name}.tsv")
