"""Streams the columns of a large text map through pyarrow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from hicdelta.arrays import Ints
from hicdelta.errors import InputError, damaged, excerpt
from hicdelta.io.kinds import decompressed
from hicdelta.io.text import MAX_POSITION

BLOCK_BYTES = 1 << 22
NAME = pa.dictionary(pa.int32(), pa.string())
NUMBER = pa.float64()  # for positions too, which R writes as 1e+06


@dataclass(frozen=True)
class Head:
    """The start of a text map."""

    path: Path
    above: list[str]  # the lines before the first row of numbers: comments, a title, a header
    rows: list[list[str]]
    separator: str

    def batches(self, columns: Mapping[int, pa.DataType]) -> Iterator[list[pa.Array]]:
        """The given columns of all rows, in the given order."""
        names = [str(index) for index in range(len(self.rows[0]))]
        try:
            for batch in csv.open_csv(
                decompressed(self.path),
                csv.ReadOptions(
                    use_threads=False, block_size=BLOCK_BYTES, skip_rows=len(self.above), column_names=names
                ),
                csv.ParseOptions(delimiter=self.separator, invalid_row_handler=_skip_comments),
                csv.ConvertOptions(
                    column_types={str(index): kind for index, kind in columns.items()},
                    include_columns=[str(index) for index in columns],
                ),
                memory_pool=pa.system_memory_pool(),
            ):
                if batch.num_rows:
                    yield batch.columns
        except pa.ArrowInvalid as error:
            raise InputError(
                f"{self.path} has a row unlike its first ({excerpt(str(error), 150)})",
                "Check that the file is whole, with plain numbers and one separator between columns",
            ) from error
        except OSError as error:
            raise damaged(self.path, error) from error

    def positions(self, column: pa.Array) -> Ints:
        values = floats(column)
        if (bad := ~((values >= 0) & (values <= MAX_POSITION) & (values == np.floor(values)))).any():
            raise InputError(
                f"{self.path} has {values[bad][0]:g} where a position or a bin's number belongs",
                f"Write whole numbers from 0 to {MAX_POSITION:,}",
            )
        return values.astype(np.int64)


def floats(column: pa.Array) -> np.ndarray:
    """NA becomes NaN."""
    return column.to_numpy(zero_copy_only=False)


def _skip_comments(row: csv.InvalidRow) -> str:
    return "skip" if row.text.startswith("#") or not row.text.strip() else "error"
