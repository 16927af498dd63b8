"""Loops: where they are, how strong in each library, and what lies at their anchors."""

ANCHORS = ["chrom1", "start1", "end1", "chrom2", "start2", "end2"]
POSITIONS = ["start1", "end1", "start2", "end2"]
FDR = 0.1  # that of HiCCUPS (Rao et al. 2014) and cooltools
MAX_DISTANCE = 3_000_000  # 98% of the loops of Rao et al. are shorter than 2 Mb
