"""Enrichment along the size and the sign of the effects, which needs no unchanged group.

Where nearly every TAD is called, changed against unchanged says little. Whether the TADs that changed most
hold more genes, peaks or variants than those that changed least can still be asked.
"""

from dataclasses import asdict

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.association.correlation import along_genome, normal_scores
from hicdelta.errors import NotComputable


def effect_trends(features: pd.DataFrame, values: Floats) -> list[dict[str, object]]:
    """The rows `by_size` and `by_sign` of enrichment.tsv, or none if the features have no `effect`.

    `features` are tested TADs, boundaries or anchors in the genome's order, and `values` has a number
    for each. `observed` and `expected` are its means in the third with the highest and the lowest effect.
    """
    effect = features["effect"].astype(float)
    if effect.isna().all():
        return []
    signed = features["strength"].astype(float) if "strength" in features else effect
    lengths = (features["end"] - features["start"]).to_numpy(float)
    return [
        {"group": group, **_trend(effects[known], values[known], lengths[known])}
        for group, effects in (("by_size", effect.abs()), ("by_sign", signed))
        if (known := effects.notna().to_numpy()).any()
    ]


def _trend(effects: pd.Series, values: Floats, lengths: Floats) -> dict[str, object]:
    low, high = effects.quantile([1 / 3, 2 / 3])
    row: dict[str, object] = {
        "tads": len(effects),
        "tads_with_feature": int(np.count_nonzero(values)),
        "observed": values[effects >= high].mean(),
        "expected": values[effects <= low].mean(),
    }
    try:
        scores = [normal_scores(pd.Series(each)).to_numpy() for each in (effects, values)]
        return row | asdict(along_genome(scores[0], scores[1], lengths))
    except NotComputable as reason:
        return row | {"reason": str(reason)}
