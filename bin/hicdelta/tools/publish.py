from pathlib import Path
from typing import Annotated

import typer

from hicdelta.tools._options import Output, new_app

app = new_app()


@app.command()
def publish(
    survey: Annotated[Path, typer.Argument(help="The pipeline's description of a results folder, as JSON.")],
    output: Output,
) -> None:
    """Decide which files of a results folder new results replace, which are set aside, and which forbid it.

    Example: hicdelta publish survey.json -o orders.json
    """
    from hicdelta.errors import InputError
    from hicdelta.io.files import input_file, write_text
    from hicdelta.planning.publishing import Survey, decide

    try:
        seen = Survey.model_validate_json(input_file(survey).read_bytes())
    except ValueError as error:
        raise InputError(
            f"{survey} describes no results folder", "Give the file that the pipeline wrote"
        ) from error
    write_text(decide(seen).model_dump_json(indent=2) + "\n", output)
