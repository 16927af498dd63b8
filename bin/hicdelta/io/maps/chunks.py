"""Columns of pixels in cooler's usual storage, where each chunk's bytes are shuffled and then deflated.

HDF5's own filters take five times as long, and under a lock that stops every other thread.
"""

from collections.abc import Sequence

import h5py
import numpy as np
from scipy import sparse
from zlib_ng import zlib_ng

from hicdelta.contacts.matrix import rows_of, run_of_rows

STORAGE = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
CHUNK = 1 << 16  # values; as many are decoded together, which keeps them in the processor's cache
PIXELS_JOINED = 1 << 18  # at a time, which spares a copy of all the rows
FILTERS = [h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE]


def read_column(column: h5py.Dataset, start: int, stop: int, dtype: type | None = None) -> np.ndarray:
    """column[start:stop], as `dtype`."""
    if not _has_usual_storage(column):
        return column.astype(dtype or column.dtype)[start:stop]
    (length,), stored, stop = column.chunks, column.dtype, min(stop, len(column))
    first, step = start - start % length, max(CHUNK // length, 1) * length
    values = np.empty(stop - first + -stop % length, dtype or stored)  # of whole chunks
    for at in range(first, stop, step):
        _decode(column, at, length, values[at - first : at - first + step])
    return values[start - first : stop - first]


def _has_usual_storage(column: h5py.Dataset) -> bool:
    settings = column.id.get_create_plist()
    filters = [settings.get_filter(k)[0] for k in range(settings.get_nfilters())]
    return filters == FILTERS and column.dtype.isnative


def _decode(column: h5py.Dataset, first: int, length: int, into: np.ndarray) -> None:
    """Fills `into` with the chunks of `length` values from `first` on."""
    stored, read = column.dtype, column.id.read_direct_chunk
    try:
        chunks = [read((at,)) for at in range(first, first + len(into), length)]
    except (RuntimeError, OSError, MemoryError):  # a chunk that was never written, which HDF5 fills in
        chunks = []
    if not chunks or any(skipped_filters for skipped_filters, _ in chunks):
        values = column[first : first + len(into)]
    else:
        shuffled = b"".join([_inflated(chunk, length * stored.itemsize) for _, chunk in chunks])
        values = _unshuffled(np.frombuffer(shuffled, np.uint8).reshape(-1, stored.itemsize, length), stored)
    into[: len(values)] = values


def _inflated(chunk: bytes, size: int) -> bytes:
    try:
        return zlib_ng.decompress(chunk, bufsize=size)
    except zlib_ng.error as error:  # type: ignore[misc]
        raise OSError(str(error)) from error


def _unshuffled(planes: np.ndarray, stored: np.dtype) -> np.ndarray:
    """planes[chunk, k] holds the k-th byte of each value. The highest bytes are nearly always 0."""
    size = stored.itemsize
    highest = next((k for k in range(size - 1, 0, -1) if planes[:, k].max()), 0)
    width = (
        size if stored.kind == "f" else 1 << highest.bit_length()
    )  # whole numbers get no more than they use
    values = planes[:, highest].astype(f"<u{width}", copy=False)
    for k in reversed(range(highest)):
        values <<= 8
        values |= planes[:, k]
    return values.ravel().view(stored) if width == size else values.ravel()


def _segment(plane: np.ndarray, level: int) -> bytes:
    """Part of a deflate stream that refers to nothing before it, so that parts can be joined."""
    compressor = zlib_ng.compressobj(level, wbits=-15)
    return compressor.compress(plane) + compressor.flush(zlib_ng.Z_FULL_FLUSH)


ZEROS = np.zeros(CHUNK, np.uint8)
DEFLATED_ZEROS = _segment(ZEROS, 6)
ZLIB_HEADER, LAST_BLOCK = b"\x78\x01", b"\x03\x00"


def _encoded(chunk: np.ndarray, lowest_level: int) -> bytes:
    """Shuffled and deflated, as one zlib stream. The highest bytes are nearly always 0, and cost nothing."""
    words = chunk.view(f"u{chunk.itemsize}")
    largest, checksum, parts = int(words.max()), 1, [ZLIB_HEADER]
    for shift in range(0, 8 * chunk.itemsize, 8):
        plane = (words >> shift).astype(np.uint8) if largest >> shift else ZEROS
        parts.append(DEFLATED_ZEROS if plane is ZEROS else _segment(plane, 1 if shift else lowest_level))
        checksum = zlib_ng.adler32(plane, checksum)
    return b"".join([*parts, LAST_BLOCK, checksum.to_bytes(4)])


class ColumnWriter:
    def __init__(self, group: h5py.Group, name: str, dtype: type) -> None:
        # Deflating the lowest byte of a pixel's place saves little room, and doubles the time it takes.
        self._lowest_level = 0 if name.endswith(("bin2_id", "diagonal")) else 1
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
        encoded = _encoded(self._chunk, self._lowest_level)
        self._column.id.write_direct_chunk(((self.length - 1) // CHUNK * CHUNK,), encoded)


class PixelWriter:
    """A cooler's pixels and their index, filled a chromosome at a time."""

    def __init__(self, group: h5py.Group, values: np.dtype, with_rows: bool = True) -> None:
        """The index tells each pixel's row too, so only other programs need a column `with_rows`."""
        self._group = group
        self._rows = ColumnWriter(group, "pixels/bin1_id", np.int32) if with_rows else None
        self._columns = ColumnWriter(group, "pixels/bin2_id", np.int32)
        self._values = ColumnWriter(group, "pixels/count", np.int32 if values.kind in "iu" else np.float64)
        self._pixels_per_row: dict[int, np.ndarray] = {}

    @property
    def length(self) -> int:
        return self._values.length

    def append(self, blocks: Sequence[sparse.csr_array], first_bin: int) -> None:
        """A chromosome's rows, as `blocks` that lie side by side from its own first column on."""
        n, pixels = blocks[0].shape[0], sum(block.nnz for block in blocks)
        step = max(n * PIXELS_JOINED // max(pixels, 1), 1) if blocks[1:] else n
        for first in range(0, n, step):
            parts = [run_of_rows(block, first, first + step) for block in blocks]
            run = sparse.hstack(parts, format="csr") if parts[1:] else parts[0]
            if self._rows:
                self._rows.append(rows_of(run) + (first_bin + first))
            self._columns.append(run.indices + first_bin)
            self._values.append(run.data)
        self._pixels_per_row[first_bin] = np.sum([np.diff(block.indptr) for block in blocks], axis=0)

    def finish(self, n_bins: int) -> None:
        for column in filter(None, (self._rows, self._columns, self._values)):
            column.finish()
        steps = np.zeros(n_bins + 1, np.int64)
        for first_bin, pixels in self._pixels_per_row.items():
            steps[first_bin + 1 :][: len(pixels)] = pixels
        self._group.create_dataset("indexes/bin1_offset", data=steps.cumsum(), **STORAGE)
