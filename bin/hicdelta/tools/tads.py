from typing import Annotated

import typer

from hicdelta import api
from hicdelta.domains import TadMethod
from hicdelta.tools._options import (
    Chromosomes,
    Map,
    Outdir,
    Question,
    Resolution,
    Seed,
    Threads,
    deliver,
    length_option,
    new_app,
)

app = new_app(Question.FEATURES)


@app.command()
def tads(
    contact_map: Map,
    outdir: Outdir,
    method: Annotated[
        TadMethod, typer.Option(help="Nested TADs, Type-2 SeqMM, or Chen's recursive Fiedler splitting.")
    ] = "nested",
    window: Annotated[
        int | None, length_option("The insulation score's window. By default 10 bins, up to 500kb.")
    ] = None,
    band: Annotated[int | None, length_option("The band that seqmm and chen use. By default 2Mb.")] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
    seed: Seed = 0,
) -> None:
    """Call TADs and their boundaries, and compute the insulation score.

    Example: hicdelta tads treated.mcool --outdir domains
    """
    found = api.tads(
        contact_map,
        method=method,
        window=window,
        band=band,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
        seed=seed,
    )
    deliver(found, outdir)
