"""The default tests of TADs and boundaries, beside DiffDomain as published. `make bench-differential`."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the tools; must precede numpy

from benchmarks import normalised_maps, one_a_side, planted_changes, real_changes, subtypes
from benchmarks.harness import run_parts

if __name__ == "__main__":
    run_parts(
        {
            "nulls": real_changes.nulls,
            "changes": real_changes.changes,
            "left_out": real_changes.left_out,
            "lone_nulls": one_a_side.nulls,
            "lone_changes": one_a_side.changes,
            "lone_left_out": one_a_side.left_out,
            "normalised": normalised_maps.score,
            "calibration": planted_changes.calibration,
            "copy_number": planted_changes.copy_number,
            "background": planted_changes.background,
            "power": planted_changes.power,
            "boundaries": planted_changes.boundary_power,
            "subtypes": subtypes.score,
            "pipeline": real_changes.pipeline,
        }
    )
