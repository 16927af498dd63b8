"""TADs for comparing conditions: one set to test, and each condition's list on shared boundaries."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.compartments.eigenvectors import leading_components
from hicdelta.compartments.ratios import observed_over_expected
from hicdelta.contacts.balance import balancing_weights
from hicdelta.contacts.matrix import Contacts, coarsen, partners
from hicdelta.contacts.resolution import COARSEST_TAD_BIN
from hicdelta.domains.boundaries import BoundaryProfile, boundary_profile, find_boundaries
from hicdelta.domains.enrichment import Enrichment, run_enrichment
from hicdelta.domains.near import Near, near_diagonal
from hicdelta.domains.nested import (
    MIN_Z,
    SHARE_OF_TYPICAL,
    encloses,
    least_step,
    piece_edges,
    run_spans,
    tad_runs,
    uncrossed,
)
from hicdelta.domains.spans import MIN_TAD_BINS, boundary_places
from hicdelta.errors import NotComputable

CLOSE_UP = 2
COMPARTMENT_BIN = 50_000
LOST_SHARE = 0.5
LOST_SHARE_WITH_CORNER = 0.6


@dataclass(frozen=True)
class _Side:
    """One condition, on the shared boundaries."""

    found: Enrichment
    compartments: Floats  # the part of each step that they explain
    tads: Bools


@dataclass(frozen=True)
class _Evidence:
    """The boundaries that one map shows."""

    peaks: list[tuple[int, float, int]]  # each one's zoom, minus its z, and its position in bins
    noise: float


class Pool:
    """One chromosome of all libraries summed. What TADs and boundaries both need is measured once."""

    def __init__(self, contacts: Contacts) -> None:
        self.contacts = contacts

    @cached_property
    def near(self) -> Near:
        return near_diagonal(self.contacts)

    @cached_property
    def profile(self) -> BoundaryProfile:
        return boundary_profile(self.near)

    @cached_property
    def evidence(self) -> _Evidence:
        return _evidence(self.near, self.profile)


def consensus_tads(pool: Pool, n_conditions: int) -> Ints:
    """The TADs to test, as TADs × (first, stop) in bins.

    They depend on the sum alone, so choosing them cannot bias the test. Pooling dilutes what one condition
    lacks, so the bars are lower and every single piece is tested.
    """
    edges = _shared_edges(pool, [])
    found = run_enrichment(pool.near, edges, pool.evidence.noise)
    tested = uncrossed(encloses(found, least_step(found) / n_conditions), found)
    tested[:, 0] = np.isfinite(found.step[:, 0])
    return run_spans(edges, tested)


def consensus_boundaries(pool: Pool) -> pd.DataFrame:
    """The boundaries to test, as rows of `boundary_places`. They too depend on the pooled counts alone."""
    pooled = pool.contacts
    if pooled.resolution > COARSEST_TAD_BIN or not pooled.valid.any():
        return boundary_places(pooled, np.zeros(0, int))
    return boundary_places(pooled, find_boundaries(pooled, pool.profile))


def matched_tads(pool: Pool, conditions: Callable[[], Iterable[Contacts]]) -> list[Ints]:
    """Each condition's TADs × (first, stop), in bins. A TAD of one is in all that have not clearly lost it.

    Lists that are called apart differ wherever a TAD lies near a threshold, and that would pass for change.
    `conditions` reads each in turn. It is called twice, so that none need be kept.
    """
    shown = [_evidence(near, boundary_profile(near)) for near in map(near_diagonal, conditions())]
    edges = _shared_edges(pool, shown)
    own = []
    for each, evidence in zip(conditions(), shown, strict=True):
        found = run_enrichment(near_diagonal(each), edges, evidence.noise)
        own.append((found, _compartment_steps(each, edges, found.step.shape[1])))
    least = max(least_step(found) for found, _ in own)
    sides = [_Side(found, compartments, tad_runs(found, least)) for found, compartments in own]
    anywhere = np.any([side.tads for side in sides], axis=0)
    lost = [np.any([_has_lost(this, other, least) for other in sides], axis=0) for this in sides]
    return [run_spans(edges, anywhere & ~each) for each in lost]


def _evidence(near: Near, usual: BoundaryProfile) -> _Evidence:
    profiles = {1: usual, CLOSE_UP: boundary_profile(near, CLOSE_UP)}
    peaks = [
        (zoom, -profile.z[at], at)
        for zoom, profile in profiles.items()
        for at in find_boundaries(near.contacts, profile)
    ]
    return _Evidence(peaks, usual.noise)


def _shared_edges(pool: Pool, conditions: Sequence[_Evidence]) -> Ints:
    """The pool's boundaries, and those that only a condition shows. Of two that lie close, the better."""
    is_edge = np.zeros(pool.contacts.n_bins + 1, bool)
    is_edge[piece_edges(pool.contacts, np.zeros(0, int))] = True
    for *_, at in sorted(pool.evidence.peaks) + sorted(peak for each in conditions for peak in each.peaks):
        is_edge[at] |= not is_edge[at - MIN_TAD_BINS + 1 : at + MIN_TAD_BINS].any()
    return np.flatnonzero(is_edge)


def _has_lost(this: _Side, other: _Side, least: float) -> Bools:
    """The other's TADs that have clearly lost most of their step here, compartments aside.

    Balancing hides part of a fall in the step, but none of it in the corner, which is the noisier measure.
    """
    step, own_step = other.found.step, other.found.step - other.compartments
    held = np.maximum(own_step, np.minimum(step, least / SHARE_OF_TYPICAL))
    switch = (other.compartments - this.compartments).clip(min=0)
    fall = step - this.found.step - switch
    corner_fall = other.found.corner - this.found.corner - 2 * switch
    corner_fall = np.where(np.isnan(corner_fall), fall, corner_fall)
    most = (fall > LOST_SHARE * held) | ((fall + corner_fall) / 2 > LOST_SHARE_WITH_CORNER * held)
    # A parent needs more, as it may be just a stretch of one compartment, or hold the piece that changed.
    most[:, 1:] &= np.minimum(own_step, corner_fall)[:, 1:] > least
    return other.tads & most & (fall > MIN_Z * np.hypot(this.found.error, other.found.error))


def _compartment_steps(contacts: Contacts, edges: Ints, width: int) -> Floats:
    """The step that each run has merely because both its neighbours lie in the other compartment."""
    factor = max(COMPARTMENT_BIN // contacts.resolution, 1)
    counts = coarsen(contacts.counts, factor)
    coarse = replace(
        contacts, resolution=contacts.resolution * factor, counts=counts, weights=balancing_weights(counts)
    )
    try:
        found = leading_components(observed_over_expected(coarse))
    except NotComputable:
        return np.zeros((len(edges) - 1, width))
    # The log2 enrichment of two bins is about the product of their states.
    states = np.repeat(found.vectors[:, 0] * np.sqrt(found.values[0] / np.log(2)), factor)[: contacts.n_bins]
    pieces = np.add.reduceat(states, edges[:-1]) / np.diff(edges)
    first, last = pieces[:, None], partners(pieces, width, 0)
    before, after = np.append(0, pieces[:-1])[:, None], partners(np.append(pieces[1:], 0), width, 0)
    return np.minimum((first - before) * last, (last - after) * first).clip(min=0)
