"""Weights under which a changed TAD shows its whole change.

Balancing gives every bin the same total, so it takes back most of what a TAD gained, and shows a loss all
around it instead. Contacts beyond TADs are a yardstick that the change leaves alone.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.contacts.matrix import Contacts, symmetric_product, within_distances

BEYOND_TADS = 1_500_000
PRIOR_CONTACTS = 8  # draws a ratio of few contacts towards 1


def far_contacts(contacts: Contacts) -> Floats:
    """For each bin, the sum of its balanced contacts with bins over 1.5 Mb away. It is 0 for a masked bin."""
    weights = np.nan_to_num(contacts.weights).astype(np.float32)
    far = within_distances(contacts.counts, BEYOND_TADS // contacts.resolution + 1)
    far.data = far.data.astype(np.float32)
    return weights * symmetric_product(far, weights)


def agreeing_beyond_tads(maps: Sequence[Contacts]) -> list[Contacts]:
    """The same maps of one chromosome, reweighted so that each bin's far contacts agree between them.

    A bin that one map masks is masked in all.
    """
    logs = []
    for each in maps:
        far = far_contacts(each)
        usual = far.sum() / max(each.valid.sum(), 1)
        values = each.counts.data  # in a map that is normalised to sum to 1, a contact is far less than 1
        prior = PRIOR_CONTACTS * values.min(initial=1, where=values > 0)
        logs.append(np.where(each.valid, np.log((far + prior) / (usual + prior)), np.nan))
    biases = np.exp(logs - np.mean(logs, axis=0))
    return [replace(each, weights=each.weights / bias) for each, bias in zip(maps, biases, strict=True)]
