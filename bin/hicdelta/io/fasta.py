"""GC content from a FASTA file, plain or compressed, in one pass and with no index beside it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.errors import InputError
from hicdelta.io.kinds import opened_text
from hicdelta.io.text import MAX_LINE

BLOCK = 1 << 22
MIN_KNOWN_SHARE = 0.2
# Lower case is soft masking. Everything else, such as N, is unknown.
CLASSES = bytes(2 if letter in b"GCgc" else 1 if letter in b"ATat" else 0 for letter in range(256))


def read_gc(path: Path, resolution: int) -> dict[str, tuple[int, Floats]]:
    """For each sequence, its length and the G + C share of the known bases in each bin."""
    found = {}
    for name, bases in _sequences(path):
        starts = range(0, len(bases), resolution)
        classes = np.frombuffer(bases, np.uint8)
        known = np.array([np.count_nonzero(classes[at : at + resolution]) for at in starts])
        strong = np.array([np.count_nonzero(classes[at : at + resolution] == 2) for at in starts])
        found[name] = len(bases), strong / np.where(known >= MIN_KNOWN_SHARE * resolution, known, np.nan)
    return found


def _sequences(path: Path) -> Iterator[tuple[str, bytearray]]:
    with opened_text(path) as file:
        header = file.readline(MAX_LINE).decode("utf-8-sig", "replace")
        if not header.startswith(">"):
            raise InputError(f"{path} is not a FASTA file", "Give the genome's sequence, with > before names")
        header, bases = header[1:], bytearray()
        while block := file.read(BLOCK) + file.readline():
            rest, *records = (b"\n" + block).split(b"\n>") if b">" in block else [block]
            bases += rest.translate(CLASSES, b" \r\n")
            for record in records:
                yield _name(header), bases
                line, _, rest = record.partition(b"\n")
                header, bases = line.decode("utf-8", "replace"), bytearray(rest.translate(CLASSES, b" \r\n"))
        yield _name(header), bases


def _name(header: str) -> str:
    return next(iter(header.split()), "")
