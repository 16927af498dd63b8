"""Writes one map in each format, with the format's own library where it has one."""

import gzip
from dataclasses import dataclass

import cooler
import h5py
import hdf5plugin
import hictkpy
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy import sparse


@dataclass
class Truth:
    chromsizes: dict
    size: int
    upper: np.ndarray  # the whole genome, dense

    @property
    def bins(self):
        return cooler.binnify(pd.Series(self.chromsizes), self.size).astype({"chrom": str})

    @property
    def full(self):
        return self.upper + np.triu(self.upper, 1).T

    def pixels(self, full=False):
        matrix = self.full if full else self.upper
        i, j = np.nonzero(matrix)
        return pd.DataFrame({"bin1_id": i, "bin2_id": j, "count": matrix[i, j]})

    def joined(self, full=False):
        table = cooler.annotate(self.pixels(full), self.bins)
        return table[["chrom1", "start1", "end1", "chrom2", "start2", "end2", "count"]]

    def cis(self, chrom):
        own = np.flatnonzero(self.bins["chrom"] == chrom)
        return self.upper[np.ix_(own, own)]


def random_map(chromsizes, size=10_000, seed=0, depth=60):
    """Contacts fall with distance, and every bin has some."""
    chrom = cooler.binnify(pd.Series(chromsizes), size)["chrom"].cat.codes.to_numpy()
    at = np.arange(len(chrom))
    mean = np.where(chrom[:, None] == chrom, depth / (1 + abs(at[:, None] - at)), 0.1)
    upper = np.triu(np.random.default_rng(seed).poisson(mean)) + np.eye(len(at), dtype=int)
    return Truth(dict(chromsizes), size, upper)


def normalised(truth):
    """As balancing leaves it: no longer multiples of any one number."""
    weights = np.random.default_rng(1).uniform(0.97, 1.03, len(truth.upper))
    return Truth(truth.chromsizes, truth.size, truth.upper * np.outer(weights, weights).astype(np.float32))


def text(table, path, above="", **options):
    body = above + table.to_csv(**{"sep": "\t", "header": False, "index": False} | options)
    path.write_bytes(gzip.compress(body.encode(), 1) if path.suffix == ".gz" else body.encode())
    return path


def cool(truth, path, group="", **options):
    full = not options.get("symmetric_upper", True)
    dtypes = {"count": truth.upper.dtype}
    cooler.create_cooler(f"{path}{group}", truth.bins, truth.pixels(full), dtypes=dtypes, **options)
    return path


def mcool(truth, path):
    cooler.zoomify_cooler(
        str(cool(truth, path.with_suffix(".1"))), str(path), [truth.size, 2 * truth.size], 10**6
    )
    return path


def hic(truth, path):
    writer = hictkpy.hic.FileWriter(path, truth.chromsizes, truth.size, chunk_size=100_000, compression_lvl=1)
    writer.add_pixels(truth.pixels().convert_dtypes())  # hictkpy 1.3 refuses pandas' read-only arrays
    writer.finalize()
    return path


def hicexplorer(truth, path):
    matrix, bins = sparse.csr_array(truth.upper), truth.bins
    columns = {
        f"matrix/{name}": np.array(getattr(matrix, name)) for name in ("data", "indices", "indptr", "shape")
    }
    columns |= {"intervals/chr_list": bins["chrom"].to_numpy().astype("S")}
    columns |= {f"intervals/{name}_list": bins[name].to_numpy() for name in ("start", "end")}
    with h5py.File(path, "w") as file:
        for name, values in columns.items():
            file.create_dataset(name, data=values, **hdf5plugin.Blosc())
    return path


def hicpro(truth, path, full=False):
    text(truth.bins.assign(number=lambda bins: bins.index + 1), path.with_name(f"{path.stem}_abs.bed"))
    return text(truth.pixels(full) + np.array([1, 1, 0]), path.with_suffix(".matrix"))


def pairs(truth, path):
    """Half of the reads lie on the first base of their bin and half on the last, in either order."""
    table = truth.joined()
    table = pa.table(table).take(np.repeat(np.arange(len(table)), table["count"]))
    at_end = np.arange(len(table)) % 2 == 1
    sides = [
        [table[f"chrom{s}"], np.where(at_end, table[f"end{s}"], table[f"start{s}"].to_numpy() + 1)]
        for s in "21"
    ]
    columns = [np.arange(len(table)), *sides[0], *sides[1], *[pa.repeat("+", len(table))] * 2]
    sizes = "".join(f"#chromsize: {name} {length}\n" for name, length in truth.chromsizes.items())
    with path.open("wb") as file:
        file.write(
            f"## pairs format v1.0\n{sizes}#columns: readID chr1 pos1 chr2 pos2 strand1 strand2\n".encode()
        )
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        pyarrow.csv.write_csv(pa.table(columns, names=list("abcdefg")), file, options)
    return path


def labelled(truth, path, label, **options):
    labels = [label.format(c=c, s=s, e=e, s1=s + 1, e1=e - 1) for c, s, e in truth.bins.to_numpy()]
    return text(pd.DataFrame(truth.full, labels, labels), path, header=True, index=True, **options)


def three_columns(truth, path, full=False, **options):
    text(truth.joined(full)[["start1", "start2", "count"]], path, **options)
    return f"{path}::{next(iter(truth.chromsizes))}"


def bare(truth, path):
    text(pd.DataFrame(truth.full), path, sep=" ")
    return f"{path}::{next(iter(truth.chromsizes))}:{truth.size}"


def gz(path):
    return path.with_suffix(".gz")


GENOME_FORMATS = {
    "cool": cool,
    "cool_float": lambda truth, path: cool(Truth(truth.chromsizes, truth.size, truth.upper * 1.0), path),
    "cool_square": lambda truth, path: cool(truth, path, symmetric_upper=False, triucheck=False),
    "mcool": mcool,
    "mcool_level": lambda truth, path: f"{mcool(truth, path)}::/resolutions/{truth.size}",
    "hic": hic,
    "hicexplorer": hicexplorer,
    "hicpro": hicpro,
    "hicpro_full": lambda truth, path: hicpro(truth, path, full=True),
    "pairs": pairs,
    "bg2": lambda truth, path: text(truth.joined(), gz(path)),
    "bg2_full_header": lambda truth, path: text(truth.joined(full=True), path, header=True, sep=","),
    "dense_ucsc": lambda truth, path: labelled(truth, gz(path), "{c}:{s}-{e}"),
    "dense_cworld": lambda truth, path: labelled(truth, path, "bin|hg19|{c}:{s1}-{e}", above="# title\n"),
    "dense_inclusive": lambda truth, path: labelled(truth, path, "{c}:{s}-{e1}", sep=","),
    "dense_homer": lambda truth, path: labelled(truth, path, "{c}-{s}"),
    "dense_topdom": lambda truth, path: text(truth.bins.join(pd.DataFrame(truth.full)), path),
}
CHROMOSOME_FORMATS = {
    "sparse": lambda truth, path: three_columns(truth, gz(path)),
    "sparse_full_windows": lambda truth, path: three_columns(
        truth, path, full=True, above="\ufeff", header=True, lineterminator="\r\n"
    ),
    "dense_bare": bare,
}
FORMATS = GENOME_FORMATS | CHROMOSOME_FORMATS
