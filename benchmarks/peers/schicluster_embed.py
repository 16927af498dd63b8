"""Embeds cells by their chr1 with scHiCluster's own imputation, choice of pixels and decomposition.

Its second decomposition, which joins chromosomes, is left out: of one, it would only mix signal with noise.
Arguments: SCOOL RESOLUTION DISTANCE OUTDIR CELL... Writes OUTDIR/chr1_decomp.npz.
"""

import sys

import cooler
import h5py
import numpy as np
from schicluster.embedding.calc_embedding import make_idx, svd
from schicluster.impute.impute_chromosome import impute_chromosome

DIMENSIONS, SCALE = 50, 100_000  # its defaults

scool, resolution, distance, outdir, *cells = sys.argv[1:]
bins = len(cooler.Cooler(f"{scool}::/cells/{cells[0]}").bins().fetch("chr1"))
pixels = make_idx(bins, int(distance), int(resolution))
features = []
for cell in cells:
    impute_chromosome(
        scool_url=f"{scool}::/cells/{cell}",
        chrom="chr1",
        resolution=int(resolution),
        output_dist=int(distance),
        min_cutoff=1e-5,
        output_path=f"{outdir}/imputed.hdf",
    )
    imputed = np.zeros((bins, bins), np.float32)
    with h5py.File(f"{outdir}/imputed.hdf") as file:
        for chunk in file.values():
            imputed[tuple(chunk["block0_values"][:].T)] = chunk["block1_values"][:, 0]
    features.append(imputed[pixels] * SCALE)
np.savez(f"{outdir}/chr1.npz", np.array(features))
svd(f"{outdir}/chr1.npz", DIMENSIONS, f"{outdir}/chr1", save_model=False, norm_sig=False)
