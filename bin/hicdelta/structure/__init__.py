"""3D models of chromosomes, and how far to trust them."""

from typing import Literal

StructureMethod = Literal["poisson", "mds", "nmds", "hsa"]
