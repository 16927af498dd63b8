"""Single cells: quality, pseudo-bulk pools, imputation and variability."""

from typing import Literal

VariabilityMethod = Literal["counts", "diffdomain"]
