"""What changed TADs have in common: their aggregate maps, and the features that lie in them."""

from typing import Literal

EnrichmentMethod = Literal["matched", "diffdomain"]
