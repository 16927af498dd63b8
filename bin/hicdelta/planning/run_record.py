"""What a results folder says of the run that wrote it: pipeline_info/run.json."""

from typing import Literal

from pydantic import BaseModel

RECORD = "pipeline_info/run.json"


class RunRecord(BaseModel):
    """How far the run got, and which files are its own."""

    # `publishing` lasts only while new files take the places of old ones.
    state: Literal["unfinished", "publishing", "finished"]
    stub: bool = False  # a run with -stub, whose files are empty
    files: dict[str, str]  # all that the run wrote, each with its size and time of last change
