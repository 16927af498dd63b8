"""Text maps: read pairs beside cooler and hictk's writer, and a dense matrix beside pyarrow's reader."""

import itertools
import os
import sys

import cooler
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from scipy import sparse
from zlib_ng import gzip_ng

from benchmarks.genome import HUMAN, RESOLUTION, TRANS_SHARE
from benchmarks.harness import CACHE, CORES, PEERS, measure, peer_python, tool
from benchmarks.ratios import check_ratio
from benchmarks.whole_runs import WORK
from hicdelta.io.files import output_file
from hicdelta.io.genome import write_chromsizes
from hicdelta.io.maps import open_map

SHARE = float(os.environ.get("HICDELTA_TEXT_SHARE", 1))  # 0.1 makes both files a tenth of the size
PAIRS, DENSE_ROWS = round(100e6 * SHARE), round(17_000 * SHARE**0.5)
PLAIN = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
READ_WITH_PYARROW = """
import sys, pyarrow as pa, pyarrow.csv as csv
names = [str(column) for column in range(int(sys.argv[2]))]
reading = csv.ReadOptions(use_threads=False, block_size=1 << 26, column_names=names)
types = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.float64()))
for batch in csv.open_csv(sys.argv[1], reading, csv.ParseOptions(delimiter="\\t"), types):
    pass
"""


def pairs_file():
    """Sorted and gzipped, as pairtools leaves them. Made once and kept."""
    path, rng = CACHE / "text" / f"{PAIRS}.pairs.gz", np.random.default_rng(0)
    if path.exists():
        return path
    sizes = "".join(f"#chromsize: {chrom} {length}\n" for chrom, length in HUMAN.items())
    columns = "#columns: readID chrom1 pos1 chrom2 pos2 strand1 strand2 pair_type\n"
    with output_file(path) as draft, gzip_ng.open(draft, "wb", compresslevel=2) as file:
        file.write(f"## pairs format v1.0\n{sizes}{columns}".encode())
        for one, other in itertools.combinations_with_replacement(HUMAN, 2):
            first, second = _positions(one, other, rng)
            n = len(first)
            reads = pc.binary_join_element_wise(
                "SRR0000000", pc.cast(rng.integers(10**9, size=n), "string"), "."
            )
            strands = [pc.take(["+", "-"], rng.integers(2, size=n)) for _ in range(2)]
            rows = [
                reads,
                pa.repeat(one, n),
                first,
                pa.repeat(other, n),
                second,
                *strands,
                pa.repeat("UU", n),
            ]
            pyarrow.csv.write_csv(pa.table(rows, names=list("abcdefgh")), file, PLAIN)
    return path


def _positions(one, other, rng):
    """Within a chromosome, contacts fall as 1 / distance. Between two they are even."""
    shares = np.array([HUMAN[one], HUMAN[other]]) / sum(HUMAN.values())
    if one != other:
        n = round(2 * TRANS_SHARE * PAIRS * shares.prod())
        return np.sort(rng.integers(1, HUMAN[one], n)), rng.integers(1, HUMAN[other], n)
    n = round(PAIRS * shares[0] * (1 - TRANS_SHARE + TRANS_SHARE * shares[0]))
    distances = np.exp(rng.uniform(np.log(1000), np.log(HUMAN[one] - 2), n)).astype(int)
    first = rng.integers(1, HUMAN[one] - distances)
    order = np.argsort(first)
    return first[order], (first + distances)[order]


def pairs(card):
    card.section(f"{PAIRS:,} gzipped pairs to a balanced map at 10 kb, {CORES} cores: times faster")
    source, sizes = pairs_file(), WORK / "human.sizes"
    own, peers, hictks = (WORK / f"pairs_{name}.cool" for name in ("ours", "cooler", "hictk"))
    write_chromsizes(HUMAN, sizes)
    ours = measure(tool("prepare", source, "--resolution", RESOLUTION, "--threads", CORES, "-o", own))

    # Neither peer balances: cooler would take minutes more, and hictk's library cannot.
    columns = ["-c1", 2, "-p1", 3, "-c2", 4, "-p2", 5]
    cload = [sys.executable, "-m", "cooler", "cload", "pairs", *columns, f"{sizes}:{RESOLUTION}"]
    check_ratio(card, "cooler cload pairs, with no balancing", ours, measure([*cload, source, peers]), 2)
    hictks.unlink(missing_ok=True)
    writing = measure([peer_python("hictkpy"), PEERS / "hictkpy_load.py", source, sizes, RESOLUTION, hictks])
    check_ratio(card, "hictk's writer, fed by pyarrow, with no balancing", ours, writing)

    counts = open_map(own).counts("chr21", RESOLUTION)
    for name, path in (("cooler", peers), ("hictk", hictks)):
        theirs = cooler.Cooler(str(path)).matrix(balance=False, sparse=True).fetch("chr21")
        differing = np.count_nonzero(np.triu(theirs.toarray()) != counts.toarray())
        card.check(f"  pixels of chr21 that differ from {name}'s", differing, at_most=0)


def dense_file():
    """One chromosome of a deep map, both triangles, without labels. Made once and kept."""
    path, rng = CACHE / "text" / f"{DENSE_ROWS}.dense.txt", np.random.default_rng(0)
    if path.exists():
        return path
    upper = sparse.vstack(
        [sparse.csr_array(rng.poisson(_mean_from_diagonal(row))[None, :]) for row in range(DENSE_ROWS)]
    )
    full = (upper + sparse.triu(upper, 1).T).tocsr()
    with output_file(path) as draft, draft.open("w") as file:
        for start, stop in itertools.pairwise(full.indptr):
            cells = ["0"] * DENSE_ROWS
            for column, count in zip(
                full.indices[start:stop].tolist(), full.data[start:stop].tolist(), strict=True
            ):
                cells[column] = str(count)
            file.write("\t".join(cells) + "\n")
    return path


def _mean_from_diagonal(row):
    return np.append(np.zeros(row), 200 / np.arange(1, DENSE_ROWS - row + 1))


def text(card):
    card.section(f"A dense text map of {DENSE_ROWS:,} rows, one core each")
    source, output = dense_file(), WORK / "dense.cool"
    ours = measure(tool("prepare", f"{source}::chr1:10kb", "--resolution", RESOLUTION, "-o", output))
    floor = measure([sys.executable, "-c", READ_WITH_PYARROW, source, DENSE_ROWS])
    beside = f"{ours.seconds:.1f} s against {floor.seconds:.1f}"
    card.check(
        "prepare, over pyarrow only parsing it", ours.seconds / floor.seconds, at_most=1.5, beside=beside
    )
