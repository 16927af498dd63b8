from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import loop_maps

BINS = 900


@pytest.fixture(scope="session")
def planted():
    """A chromosome with every trap, and the places of 40 loops."""
    rng = np.random.default_rng(3)
    scene = loop_maps.scene(BINS, rng)
    pixels = loop_maps.places(scene, 40, rng)
    return SimpleNamespace(scene=scene, pixels=pixels, loops=loop_maps.as_bedpe(pixels), bins=BINS)


@pytest.fixture(scope="session")
def study(planted, tmp_path_factory):
    """2 × 2 maps. Of the loops, the first 16 are lost, gained, weaker and stronger in turn."""
    rng, folder = np.random.default_rng(4), tmp_path_factory.mktemp("loops")
    folds = np.full((2, len(planted.pixels)), 4.0)
    folds[:, :16] = np.tile([[5, 1, 10, 5], [1, 5, 5, 10]], 4)
    maps = []
    for name, own in zip(("wt1", "wt2", "ko1", "ko2"), np.repeat(folds, 2, axis=0), strict=True):
        bias = rng.lognormal(0, 0.15, BINS)
        factor = loop_maps.dots(BINS, planted.pixels, own) * np.outer(bias, bias)
        maps.append(loop_maps.write_cool(folder / f"{name}.cool", planted.scene.draw(30_000, rng, factor)))
    changes = [*["lost", "gained", "weaker", "stronger"] * 4, *["none"] * (len(planted.pixels) - 16)]
    return SimpleNamespace(maps=maps, loops=planted.loops, changes=np.array(changes))
