"""Opens maps and results that already exist."""

from pathlib import Path

import pandas as pd

from hicdelta.api.arguments import File
from hicdelta.api.inputs import open_map as open_map
from hicdelta.io import results
from hicdelta.io.aliases import chromosome_aliases as chromosome_aliases


def read_table(path: File) -> pd.DataFrame:
    """Any table that hicdelta wrote, with names as text, flags as booleans and NA where it says NA."""
    return results.read_table(Path(path))
