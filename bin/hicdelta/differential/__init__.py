"""Which TADs changed."""

from enum import StrEnum

FDR = 0.05
# In log2. Libraries of one condition, from different batches too, seldom differ by this much.
MIN_EFFECT = 0.15


class Method(StrEnum):
    counts = "counts"
    diffdomain = "diffdomain"


class Adjustment(StrEnum):
    bh = "bh"
    by = "by"
    holm = "holm"
    hommel = "hommel"
    bonferroni = "bonferroni"
