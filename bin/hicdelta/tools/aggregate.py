from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import (
    Chromosomes,
    Maps,
    Outdir,
    Question,
    Resolution,
    Threads,
    deliver,
    length_option,
    new_app,
)

app = new_app(Question.FEATURES)


@app.command()
def aggregate(
    maps: Maps,
    features: Annotated[
        Path, typer.Option(help="A list of loops, or a BED of sites to pair with each other.")
    ],
    outdir: Outdir,
    condition: Annotated[
        list[str] | None, typer.Option(help="Repeat for each map. The first is the reference of the ratios.")
    ] = None,
    diagonal: Annotated[
        bool, typer.Option("--diagonal", help="Centre on the sites themselves, and score their insulation.")
    ] = False,
    min_distance: Annotated[
        int | None, length_option("Between anchors. For sites, by default 5 bins.")
    ] = None,
    max_distance: Annotated[
        int | None, length_option("Between anchors. For sites, by default 50 bins.")
    ] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Pile up loops or sites, for each condition, and score each library.

    Example: hicdelta aggregate control.mcool knockout.mcool --features loops.bedpe --outdir pileups
    """
    found = api.aggregate(
        maps,
        features=features,
        condition=condition,
        diagonal=diagonal,
        min_distance=min_distance,
        max_distance=max_distance,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)
