"""What a file's first bytes say that it is."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from hicdelta.errors import InputError, damaged
from hicdelta.io.files import input_file

HDF5 = b"\x89HDF"
JUICER = b"HIC\0"
CODECS = {
    rb"\x1f\x8b": "gzip",
    rb"\x04\x22\x4d\x18": "lz4",
    rb"\x28\xb5\x2f\xfd": "zstd",
    rb"BZh\d1AY": "bz2",
}
BUFFER_BYTES = 1 << 16

FROM_READS = "Make a list of contacts from it with pairtools parse, sort and dedup"
AS_CSV = "Save it as CSV UTF-8"
# From the first bytes, once decompressed, to what the file is and how to make it readable.
NOT_TEXT = {
    rb"BAM\x01": ("a BAM file of alignments", FROM_READS),
    rb"CRAM[\x01-\x04]": ("a CRAM file of alignments", FROM_READS),
    rb"@(HD\tVN|SQ\tSN):": ("a SAM file of alignments", FROM_READS),
    rb"@.*\n[ACGTN]+\r?\n\+": ("a FASTQ file of reads", "Map them first, as nf-core/hic or distiller does"),
    rb"BCF\x02": ("a BCF file", "Convert it to VCF with bcftools view"),
    rb"\x26\xfc\x8f\x88": ("a bigWig file", "Convert it with bigWigToBedGraph"),
    rb"\xeb\xf2\x89\x87": ("a bigBed file", "Convert it with bigBedToBed"),
    rb"\x43\x27\x41\x1a": ("a 2bit file", "Convert it with twoBitToFa"),
    rb"PK\x03\x04": ("an Excel workbook or another zip archive", f"{AS_CSV}, or unpack it"),
    rb"\xd0\xcf\x11\xe0": ("an Excel workbook", AS_CSV),
    rb"\xfd7zXZ": ("compressed with xz", "Unpack it with unxz"),
    rb"(?s).{257}ustar": ("a tar archive", "Unpack it with tar -xf"),
    rb"\x93NUMPY": ("a NumPy array", "Save it as text with numpy.savetxt"),
    rb"RD[ABX]\d\n|X\n\0\0\0": ("a file of R objects", "Save the table as text with write.table"),
    rb"version https://git-lfs": ("a Git LFS pointer", "Fetch the file itself with git lfs pull"),
    re.escape(HDF5): ("an HDF5 file, such as a contact map", "Give a text table here"),
    re.escape(JUICER): ("a contact map", "Give a text table here"),
}


def first_bytes(path: Path) -> bytes:
    with input_file(path).open("rb") as file:
        return file.read(16)


def decompressed(path: Path) -> pa.NativeFile:
    """The bytes of a file that is plain, or compressed with gzip, lz4, zstd or bzip2."""
    start = first_bytes(path)
    codec = next((name for magic, name in CODECS.items() if re.match(magic, start)), None)
    return pa.input_stream(str(input_file(path)), codec)


@contextmanager
def opened_text(path: Path) -> Iterator[io.BufferedReader]:
    """The bytes of a text file. Another known kind of file is refused by name, and damage in one line."""
    try:
        with io.BufferedReader(decompressed(path), BUFFER_BYTES) as stream:
            for magic, (kind, remedy) in NOT_TEXT.items():
                if re.match(magic, stream.peek()):
                    raise InputError(f"{path} is {kind}", remedy)
            yield stream
    except PermissionError:
        raise
    except OSError as error:
        raise damaged(path, error) from error
