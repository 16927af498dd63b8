from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, deliver, new_app

app = new_app()


@app.command()
def publish(
    survey: Annotated[Path, typer.Argument(help="The pipeline's description of a results folder, as JSON.")],
    output: Output,
) -> None:
    """Decide which files of a results folder new results replace, which are set aside, and which forbid it.

    Example: hicdelta publish survey.json -o orders.json
    """
    deliver(api.publish(survey), output)
