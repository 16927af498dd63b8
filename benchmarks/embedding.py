"""Whether a cell's nearest neighbours have its type, in our embedding and in scHiCluster's."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the tools; must precede numpy

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import PEERS, Scorecard, measure, peer_python, real, run_parts
from hicdelta import api
from hicdelta.cells.embedding import in_plane, neighbour_agreement

RESOLUTION, DISTANCE = 1_000_000, 10_000_000


def brain(card: Scorecard) -> None:
    card.section(
        "400 brain cells (Lee et al. 2019), chr1: share of 10 nearest neighbours with the cell's type"
    )
    scool = real("cells_brain/cells.scool")
    ours = api.embed(scool, real("cells_brain/cells.csv"))
    types = ours["cell_type"]
    os.environ["RPY2_CFFI_MODE"] = "ABI"  # scHiCluster depends on rpy2, which otherwise needs R to install
    with tempfile.TemporaryDirectory() as folder:
        script = [peer_python("schicluster", timed=False), PEERS / "schicluster_embed.py"]
        measure([*script, scool, RESOLUTION, DISTANCE, folder, *ours["cell"]])
        theirs = np.load(Path(folder) / "chr1_decomp.npz")["arr_0"]

    def in_components(components: np.ndarray) -> float:
        return neighbour_agreement(components, types).mean()

    def in_planes(components: np.ndarray) -> float:
        return in_components(in_plane(components, 0))

    # It scales its components to one length, unless it is given --use_pc.
    scalings = {"scaled": theirs / np.linalg.norm(theirs, axis=0), "unscaled": theirs}
    own = ours.components.loc[ours["cell"]].to_numpy()
    for label, agreement in (("In the plane", in_planes), ("Among the components", in_components)):
        peer = {
            f"{count} {name}": agreement(components[:, :count])
            for name, components in scalings.items()
            for count in (5, 10, 20, 50)
        }
        beside = "scHiCluster: " + ", ".join(f"{name} {share:.3f}" for name, share in peer.items())
        card.check(label, agreement(own), at_least=max(peer.values()), beside=beside)
    card.show("By chance", ours["same_type_by_chance"].mean())


if __name__ == "__main__":
    run_parts({"brain": brain})
