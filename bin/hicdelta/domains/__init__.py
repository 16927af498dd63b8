"""TADs: calling them, one set for several maps, and the subtypes of their changes."""

from typing import Literal

TadMethod = Literal["nested", "seqmm", "chen"]
