"""Columns of pixels in cooler's usual storage, where each chunk's bytes are shuffled and then deflated.

HDF5's own filters take five times as long, and under a lock that stops every other thread.
"""

import h5py
import numpy as np
from zlib_ng import zlib_ng

STORAGE = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
CHUNK = 1 << 16  # values; as many are decoded together, which keeps them in the processor's cache
FILTERS = [h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE]


def read_column(column: h5py.Dataset, start: int, stop: int, dtype: type | None = None) -> np.ndarray:
    """column[start:stop], as `dtype`."""
    if not _has_usual_storage(column):
        return column.astype(dtype or column.dtype)[start:stop]
    (length,), stored, stop = column.chunks, column.dtype, min(stop, len(column))
    values = np.empty(stop - start, dtype or stored)
    step = max(CHUNK // length, 1) * length
    for first in range(start - start % length, stop, step):
        block = _decoded(column, first, min(first + step, stop))
        skipped = max(start - first, 0)
        values[first + skipped - start : first + step - start] = block[skipped : stop - first]
    return values


def _has_usual_storage(column: h5py.Dataset) -> bool:
    settings = column.id.get_create_plist()
    filters = [settings.get_filter(k)[0] for k in range(settings.get_nfilters())]
    return filters == FILTERS and column.dtype.isnative


def _decoded(column: h5py.Dataset, first: int, stop: int) -> np.ndarray:
    """At least column[first:stop], where `first` starts a chunk."""
    (length,), size = column.chunks, column.dtype.itemsize
    try:
        chunks = [column.id.read_direct_chunk((at,)) for at in range(first, stop, length)]
    except (RuntimeError, OSError, MemoryError):  # a chunk that was never written, which HDF5 fills in
        return column[first:stop]
    if any(skipped_filters for skipped_filters, _ in chunks):
        return column[first:stop]
    shuffled = b"".join(_inflated(chunk, length * size) for _, chunk in chunks)
    return _unshuffled(np.frombuffer(shuffled, np.uint8).reshape(-1, size, length)).view(column.dtype)


def _inflated(chunk: bytes, size: int) -> bytes:
    try:
        return zlib_ng.decompress(chunk, bufsize=size)
    except zlib_ng.error as error:  # type: ignore[misc]
        raise OSError(str(error)) from error


def _unshuffled(planes: np.ndarray) -> np.ndarray:
    """planes[chunk, k] holds the k-th byte of each value. The highest bytes are nearly always 0."""
    size = planes.shape[1]
    highest = next((k for k in range(size - 1, 0, -1) if planes[:, k].max()), 0)
    values = planes[:, highest].astype(f"<u{size}")
    for k in reversed(range(highest)):
        values <<= 8
        values |= planes[:, k]
    return values.ravel()


class ColumnWriter:
    def __init__(self, group: h5py.Group, name: str, dtype: type) -> None:
        self._column = group.create_dataset(name, (0,), dtype, maxshape=(None,), chunks=(CHUNK,), **STORAGE)
        self._chunk = np.zeros(CHUNK, self._column.dtype)
        self.length = 0

    def append(self, values: np.ndarray) -> None:
        while len(values):
            filled = self.length % CHUNK
            taken, values = values[: CHUNK - filled], values[CHUNK - filled :]
            self._chunk[filled : filled + len(taken)] = taken
            self.length += len(taken)
            if self.length % CHUNK == 0:
                self._write()

    def finish(self) -> None:
        if filled := self.length % CHUNK:
            self._chunk[filled:] = 0
            self._write()

    def _write(self) -> None:
        self._column.resize((self.length,))
        planes = np.ascontiguousarray(self._chunk.view(np.uint8).reshape(CHUNK, -1).T)
        self._column.id.write_direct_chunk(((self.length - 1) // CHUNK * CHUNK,), zlib_ng.compress(planes, 1))
