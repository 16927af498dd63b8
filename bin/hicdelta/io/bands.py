"""Keeps many libraries' bands without keeping them in memory."""

import os
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO

import numpy as np

MOST_IN_MEMORY = 200 * 2**20  # bytes


class BandFile:
    """A list of arrays. Those beyond the first MOST_IN_MEMORY go to a temporary file."""

    def __init__(self) -> None:
        self._bands: list[np.ndarray | int] = []  # each one itself, or its place in the file
        self._bytes = 0

    @cached_property
    def _file(self) -> IO[bytes]:
        return TemporaryFile()

    def append(self, band: np.ndarray, /) -> None:
        self._bytes += band.nbytes
        if self._bytes <= MOST_IN_MEMORY:
            self._bands.append(band)
        else:
            self._bands.append(self._file.seek(0, os.SEEK_END))
            np.lib.format.write_array(self._file, band)

    def __getitem__(self, index: int, /) -> np.ndarray:
        if not isinstance(kept := self._bands[index], int):
            return kept
        self._file.seek(kept)
        return np.lib.format.read_array(self._file)

    def __del__(self) -> None:
        if self._bytes > MOST_IN_MEMORY:
            self._file.close()
