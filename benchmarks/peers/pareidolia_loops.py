"""Usage: LOOPS.bedpe OUT.tsv A1.cool A2.cool B1.cool B2.cool. Scores each loop's change, with no filter."""

import sys

import numpy as np
from pareidolia.hic_utils import change_detection_pipeline

np.random.seed(0)  # noqa: NPY002 (it subsamples with numpy's global generator)
unfiltered = {"pearson_thresh": 0.0, "density_thresh": None, "cnr_thresh": 0.0}
found = change_detection_pipeline(
    sys.argv[3:], ["a", "a", "b", "b"], bed2d_file=sys.argv[1], min_dist=0, n_cpus=1, **unfiltered
)
found.to_csv(sys.argv[2], sep="\t", index=False)
