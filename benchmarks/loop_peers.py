"""The other loop callers and tests. Their results are kept for as long as the input and the peer stay.

Mustache builds only with a C++ compiler and curl's headers (libcurl4-openssl-dev on Debian).
"""

import hashlib
import shutil

import cooler
import pandas as pd

from benchmarks.harness import CACHE, PEERS, measure, peer_python
from benchmarks.loop_maps import SIZE
from hicdelta import api
from hicdelta.loops import ANCHORS

CALLERS = ("cooltools", "mustache", "chromosight")
WORK = CACHE / "loops"


def command(peer, balanced, output, size, cores=1):
    """Each caller with its defaults, as far as 2 Mb from the diagonal. `output` ends in .tsv."""
    python = peer_python(peer)
    if peer == "cooltools":
        return [python, PEERS / "cooltools_dots.py", balanced, cores, output]
    if peer == "mustache":
        file = str(balanced).split("::")[0]
        return [python, "-m", "mustache", "-f", file, "-r", size, "-p", cores, "-o", output]
    detect = [python.with_name("chromosight"), "detect", "--no-plotting", "--threads", cores]
    return [*detect, balanced, output.with_suffix("")]


def calls(peer, path):
    """A caller's loops, as the first six columns of BEDPE."""

    def run(output):
        size = cooler.Cooler(str(path)).binsize
        measure(command(peer, _balanced(path, output.with_name("balanced.cool")), output, size))

    return _kept(peer, peer, _pixels(path), run).iloc[:, :6].set_axis(ANCHORS, axis=1)


def pareidolia(paths, loops):
    """diff_score and cnr of each loop, for two maps against two."""

    def run(output):
        loops.to_csv(output.with_name("loops.bedpe"), sep="\t", index=False, header=False)
        maps = [output.with_name(f"{index}.mcool") for index in range(len(paths))]
        for path, prepared in zip(paths, maps, strict=True):
            api.prepare(path, resolution=SIZE).write(prepared)  # cooler takes minutes to balance these
        maps = [f"{prepared}::/resolutions/{SIZE}" for prepared in maps]
        script = [peer_python("chromosight"), PEERS / "pareidolia_loops.py"]
        measure([*script, output.with_name("loops.bedpe"), output, *maps])

    found = _kept("pareidolia", "chromosight", b"".join(map(_pixels, paths)) + loops.to_csv().encode(), run)
    return loops.merge(found, "left", ["start1", "start2"])


def pydeseq2(counts):
    """The tests of loops × 4 counts, of which the first two columns are the reference."""

    def run(output):
        pd.DataFrame(counts).to_csv(output.with_name("counts.tsv"), sep="\t", index=False)
        measure(
            [peer_python("chromosight"), PEERS / "pydeseq2_counts.py", output.with_name("counts.tsv"), output]
        )

    return _kept("pydeseq2", "chromosight", counts.tobytes(), run)


def _kept(name, environment, content, run):
    key = hashlib.sha256(content + (PEERS / f"{environment}.txt").read_bytes()).hexdigest()[:16]
    output = WORK / f"{name}-{key}" / "calls.tsv"
    if not output.with_name("done").exists():
        output.parent.mkdir(parents=True, exist_ok=True)
        run(output)
        output.with_name("done").touch()
    return pd.read_csv(output, sep="\t")


def _pixels(path):
    return cooler.Cooler(str(path)).pixels()[:].to_numpy().tobytes()


def _balanced(path, copy):
    """The peers need cooler's weights in the file."""
    shutil.copyfile(path, copy)
    cooler.balance_cooler(cooler.Cooler(str(copy)), cis_only=True, store=True)
    return copy
