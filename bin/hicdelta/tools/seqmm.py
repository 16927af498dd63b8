from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Chromosomes, Outdir, Question, Resolution, Seed, Threads, deliver, new_app

app = new_app(Question.FEATURES)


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
    found = api.seqmm(
        contact_map,
        structure=structure,
        band=band,
        clusters=clusters,
        eta=eta,
        seed=seed,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)
