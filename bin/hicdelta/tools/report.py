from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, Question, Threads, deliver, new_app

app = new_app(Question.VIEWS)


@app.command()
def report(
    results: Annotated[Path, typer.Argument(help="A run's results folder.")],
    output: Output,
    genes: Annotated[Path | None, typer.Option(help="BED, GTF or GFF3. By default, the run's own.")] = None,
    keep_genes: Annotated[
        bool, typer.Option("--keep-genes", help="Write --genes into the folder as the run's own.")
    ] = False,
    threads: Threads = 1,
) -> None:
    """Write a run's report: one HTML file that opens offline.

    Example: hicdelta report results -o results/report.html
    """
    deliver(api.report(results, genes=genes, keep_genes=keep_genes, threads=threads), output)
