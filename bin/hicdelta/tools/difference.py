from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, Question, References, Resolution, Targets, deliver, new_app
from hicdelta.tools._testing import Blocks, Method, TestMethod

app = new_app(Question.CHANGES)


@app.command()
def difference(
    region: Annotated[str, typer.Argument(help="A TAD, such as chr6:43,605,000-44,050,000.")],
    reference: References,
    target: Targets,
    output: Output,
    block: Blocks = None,
    method: TestMethod = Method.counts,
    resolution: Resolution = None,
) -> None:
    """Write a TAD's normalised difference matrix, target over reference.

    Example: hicdelta difference chr6:43.6-44.1Mb --reference wt.cool --target ko.cool -o tad.tsv
    """
    found = api.difference(
        region,
        reference,
        target,
        block=block,
        method=method,
        resolution=resolution,
    )
    deliver(found, output)
