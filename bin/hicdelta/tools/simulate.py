from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.simulate import KINDS
from hicdelta.tools._options import Chromosomes, Outdir, Question, Resolution, Seed, Threads, deliver, new_app

app = new_app(Question.START)
Change = StrEnum("Change", [(kind, kind) for kind in KINDS])  # type: ignore[misc]


@app.command()
def simulate(
    outdir: Outdir,
    source: Annotated[Path | None, typer.Option(help="A real map to thin, in place of simulating.")] = None,
    chromsizes: Annotated[Path | None, typer.Option(help="The genome to simulate.")] = None,
    change: Annotated[list[Change] | None, typer.Option(help="A kind to plant. By default, all.")] = None,
    share: Annotated[float, typer.Option(min=0, max=0.4, help="Share of the TADs to change.")] = 0.2,
    size: Annotated[float, typer.Option(min=0, max=5, help="Log2 change of the contacts touched.")] = 1.5,
    switched: Annotated[
        float, typer.Option(min=0, max=1, help="Share of simulated TADs that switch compartment.")
    ] = 0.05,
    loops: Annotated[float, typer.Option(min=0, max=100, help="Loops to plant in each Mb.")] = 0,
    contacts: Annotated[
        float | None,
        typer.Option(min=1, help="For each library. By default 30,000 per Mb, or a full share of --source."),
    ] = None,
    replicates: Annotated[int, typer.Option(min=1, max=100, help="For each condition.")] = 2,
    variation: Annotated[
        float, typer.Option(min=0, max=1, help="SD of a library's own departures, in log2.")
    ] = 0.05,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    seed: Seed = 0,
    threads: Threads = 1,
) -> None:
    """Make the maps of two conditions with planted changes, their sample sheet, and the truth.

    Example: hicdelta simulate --outdir demo --change split --size 0.5
    """
    made = api.simulate(
        source=source,
        chromsizes=chromsizes,
        change=change,
        share=share,
        size=size,
        switched=switched,
        loops=loops,
        contacts=contacts,
        replicates=replicates,
        variation=variation,
        resolution=resolution,
        chromosomes=chromosomes,
        seed=seed,
        threads=threads,
    )
    deliver(made, outdir)
