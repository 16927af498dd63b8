"""One chromosome's TADs, boundaries and insulation, by any of the methods."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Ints
from hicdelta.contacts.genome import chromosome_rng
from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.resolution import COARSEST_TAD_BIN
from hicdelta.domains.boundaries import boundary_profile, find_boundaries
from hicdelta.domains.insulation import default_window, insulation
from hicdelta.domains.near import near_diagonal
from hicdelta.domains.nested import nested_tads
from hicdelta.domains.spans import NO_SPANS, boundary_table, spans_of_cuts, tad_table, track_table

BAND_BP = 2_000_000  # the paper finds that wider bands add nothing


@dataclass(frozen=True)
class TadSettings:
    """How TADs are called. None takes the default for the bin size."""

    method: str = "nested"
    window: int | None = None  # of the insulation score, in bins
    band: int | None = None  # N_b of the spectral methods, in bins
    seed: int = 0


@dataclass(frozen=True)
class Domains:
    """One chromosome's rows of the three tables that `results.domains` declares."""

    tads: pd.DataFrame
    boundaries: pd.DataFrame
    insulation: pd.DataFrame


def call_domains(contacts: Contacts, settings: TadSettings) -> Domains:
    """Finds one chromosome's boundaries and TADs, and computes its insulation score.

    Where the bins are too coarse for TADs, or all masked, only the insulation table can have rows.
    """
    window = settings.window or default_window(contacts.resolution)
    near = near_diagonal(contacts, 2 * window)
    profile = boundary_profile(near)
    if contacts.resolution > COARSEST_TAD_BIN or not contacts.valid.any():
        boundaries, spans = np.zeros(0, int), NO_SPANS
    elif settings.method == "nested":
        boundaries = find_boundaries(contacts, profile)
        spans = nested_tads(near, boundaries, profile.noise)
    else:
        cuts = _spectral_cuts(contacts, settings)
        boundaries, spans = np.flatnonzero(contacts.valid)[cuts], spans_of_cuts(cuts, contacts)
    return Domains(
        tad_table(contacts, spans),
        boundary_table(contacts, boundaries, spans, profile.strength, profile.z),
        track_table(contacts, insulation(near, window)),
    )


def _spectral_cuts(contacts: Contacts, settings: TadSettings) -> Ints:
    from hicdelta.domains import chen, seqmm  # slow to import, and the default needs neither

    weights = seqmm.log_band(contacts, settings.band or BAND_BP // contacts.resolution)
    if settings.method == "chen":
        return chen.chen_cuts(weights)
    rng = chromosome_rng(settings.seed, contacts.chrom)
    return seqmm.label_cuts(seqmm.spectral_clusters(weights, seqmm.cluster_count(contacts), rng))
