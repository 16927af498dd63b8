"""Usage: MAP.cool CORES OUT.tsv. Calls dots with cooltools' defaults, on a balanced map."""

import sys

import cooler
import cooltools

contact_map, cores = cooler.Cooler(sys.argv[1]), int(sys.argv[2])
expected = cooltools.expected_cis(contact_map, nproc=cores)
dots = cooltools.dots(contact_map, expected, max_loci_separation=2_000_000, nproc=cores)
dots.to_csv(sys.argv[3], sep="\t", index=False)
