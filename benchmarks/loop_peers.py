"""The other loop callers, each with its defaults, as far as 2 Mb from the diagonal."""

import hashlib
import shutil
import sys

import cooler
import pandas as pd

from benchmarks.harness import CACHE, PEERS, measure, peer_python

CALLERS = ("cooltools", "mustache", "chromosight")
WORK = CACHE / "loops"


def balanced_copy(path, folder):
    """The peers need cooler's weights in the file."""
    folder.mkdir(parents=True, exist_ok=True)
    copy = shutil.copyfile(path, folder / "balanced.cool")
    measure([sys.executable, "-m", "cooler", "balance", "--cis-only", "--force", copy])
    return copy


def command(peer, balanced, output, cores=1):
    """`output` ends in .tsv."""
    python = peer_python(peer)
    if peer == "cooltools":
        return [python, PEERS / "cooltools_dots.py", balanced, cores, output]
    if peer == "mustache":
        size = cooler.Cooler(str(balanced)).binsize
        return [python, "-m", "mustache", "-f", balanced, "-r", size, "-p", cores, "-o", output]
    detect = [python.with_name("chromosight"), "detect", "--no-plotting", "--threads", cores]
    return [*detect, balanced, output.with_suffix("")]


def calls(peer, path):
    """A peer's loops, as the first six columns of BEDPE. They are kept for as long as map and peer stay."""
    pixels = cooler.Cooler(str(path)).pixels()[:].to_numpy().tobytes()
    key = hashlib.sha256(pixels + (PEERS / f"{peer}.txt").read_bytes()).hexdigest()[:16]
    output = WORK / f"{peer}-{key}" / "calls.tsv"
    if not output.with_name("done").exists():
        measure(command(peer, balanced_copy(path, output.parent), output))
        output.with_name("done").touch()
    table = pd.read_csv(output, sep="\t").iloc[:, :6]
    return table.set_axis(["chrom1", "start1", "end1", "chrom2", "start2", "end2"], axis=1)
