"""Keeps many libraries' bands without keeping them in memory."""

import os
from tempfile import SpooledTemporaryFile

import numpy as np

MOST_IN_MEMORY = 200 * 2**20


class BandFile:
    """A list of arrays that moves to a temporary file when it grows large."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MOST_IN_MEMORY)  # noqa: SIM115 (it goes with this object)
        self._places: list[int] = []

    def append(self, band: np.ndarray, /) -> None:
        self._places.append(self._file.seek(0, os.SEEK_END))
        np.lib.format.write_array(self._file, band)

    def __getitem__(self, index: int, /) -> np.ndarray:
        self._file.seek(self._places[index])
        return np.lib.format.read_array(self._file)

    def __del__(self) -> None:
        self._file.close()
