"""Coarse levels of a map, for viewers."""

from dataclasses import replace

import numpy as np

from hicdelta.contacts.matrix import Contacts, coarsen

TILE_BINS = 256  # HiGlass zooms out until one tile of this many bins shows the genome


def zoom_sizes(coarsest: int, genome_bp: int) -> list[int]:
    """Bin sizes that double from `coarsest`, until the genome fits a tile."""
    sizes = [coarsest]
    while genome_bp > TILE_BINS * sizes[-1]:
        sizes.append(2 * sizes[-1])
    return sizes[1:]


def zoomed_out(contacts: Contacts, resolution: int) -> Contacts:
    """At a multiple of its bin size. A bin's bias, which is 1 / weight, is the mean of those it gathers.

    Balancing anew would mask a chromosome of only a few bins.
    """
    factor = resolution // contacts.resolution
    firsts = np.arange(0, contacts.n_bins, factor)
    biases = np.add.reduceat(np.nan_to_num(1 / contacts.weights), firsts) / factor
    weights = 1 / np.where(biases > 0, biases, np.nan)
    return replace(contacts, resolution=resolution, counts=coarsen(contacts.counts, factor), weights=weights)
