"""What a results folder says of the run that wrote it: pipeline_info/run.json."""

import sys
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hicdelta.errors import InputError

RECORD = "pipeline_info/run.json"
INCOMING = ".hicdelta/incoming"  # where a run's results gather until they are complete


class RunRecord(BaseModel):
    # `publishing` lasts only while new files take the places of old ones.
    state: Literal["unfinished", "publishing", "finished"]
    stub: bool = False  # a run with -stub, whose files are empty
    files: dict[str, str]  # all that the run wrote, each with its size and time of last change


def require_finished(folder: Path) -> None:
    """Refuses a folder whose run has not finished. One without a record, as in format 1, passes."""
    remedy = "Wait for the run, or start it again with -resume"
    if folder.resolve().match(INCOMING):
        raise InputError(f"{folder} holds only a part of a run's results", remedy)
    if (folder / RECORD).is_file():
        try:
            record = RunRecord.model_validate_json((folder / RECORD).read_bytes())
        except ValueError as error:
            raise InputError(f"{folder / RECORD} is damaged", "Restore it, or run again") from error
        if record.state != "finished":
            raise InputError(f"The run that writes to {folder} has not finished", remedy)
        if record.stub:
            raise InputError(f"{folder} holds the empty files of a run with -stub", "Run without -stub")
    if (folder / INCOMING).is_dir():
        print(
            f"A later run into {folder} has not finished. These are the results of the run before it.",
            file=sys.stderr,
        )
