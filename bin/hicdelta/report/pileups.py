"""Maps averaged over many features: each condition's, and their ratio."""

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.plan import Contrast
from hicdelta.report import charts
from hicdelta.report.content import Chart
from hicdelta.report.locus.maps import RATIO_LIMIT
from hicdelta.report.run import Run

LOOP_CAPTION = "Observed over expected, averaged over the loops, which lie at the centre."
PLAINER = {
    "strength-change up": "stronger",
    "strength-change down": "weaker",
    "pattern-change": "changed inside",
}


def of_contrast(run: Run, contrast: Contrast) -> list[Chart]:
    table, loops = run.contrast_table(contrast, "pileup"), _loop_images(run)
    found = [] if table is None else [_tads(run, contrast, table)]
    if contrast.reference in loops and contrast.target in loops:
        reference, target = loops[contrast.reference], loops[contrast.target]
        images = _set(run, contrast, "all loops", [reference, target, target - reference])
        figure = charts.tiles(images, "log₂", _reach([reference, target]), in_sets_of=3)
        found.append(Chart("Pile-ups of loops", LOOP_CAPTION, figure))
    return found


def of_loops(run: Run) -> Chart | None:
    if not (images := _loop_images(run)):
        return None
    named = [(run.group_names[group], image) for group, image in images.items()]
    figure = charts.tiles(named, "log₂ obs. / exp.", _reach(list(images.values())))
    return Chart("Pile-ups", LOOP_CAPTION, figure)


def _loop_images(run: Run) -> dict[str, Floats]:
    """By group, log2 of observed over expected."""
    table = run.table("loops/pileup")
    if table is None or table["ratio"].isna().all():
        return {}
    pixels = table.rename(columns={"offset1": "row", "offset2": "column"}).groupby("condition", sort=False)
    return {
        str(group): charts.log2(charts.image(own, "ratio")) for group, own in pixels if group in run.groups
    }


def _reach(images: list[Floats]) -> float:
    """The end of a scale that holds the strongest centre."""
    centres = pd.Series([image[len(image) // 2, len(image) // 2] for image in images])
    return max(RATIO_LIMIT / 2, np.ceil(centres.fillna(0).max() * 2) / 2)


def _tads(run: Run, contrast: Contrast, pileup: pd.DataFrame) -> Chart:
    images = []
    for group, own in pileup.groupby("group", sort=False):
        ratio = charts.image(own, "log2_ratio")
        reference, target = (charts.log2(charts.image(own, side)) for side in ("reference", "target"))
        ratio = ratio - _crossing(ratio) if run.is_first_format else ratio
        heading = f"{PLAINER.get(str(group), group)}, n = {own['tads'].iloc[0]:,}"
        images += _set(run, contrast, heading, [reference, target, ratio])
    figure = charts.tiles(images, "log₂", RATIO_LIMIT, outline=(1 / 3, 2 / 3), in_sets_of=3)
    caption = (
        "Observed over expected in each condition, averaged over the TADs of each kind, each scaled to the "
        "dashed square. The second is matched to the first in the contacts that cross the square's edges."
    )
    return Chart("Pile-ups of TADs", caption, figure, "full")


def _set(run: Run, contrast: Contrast, heading: str, images: list[Floats]) -> list[tuple[str, Floats]]:
    """Names the reference's image, the target's and their ratio."""
    names = [
        f"{heading}\n{run.group_names[contrast.reference]}",
        run.group_names[contrast.target],
        "their ratio",
    ]
    return list(zip(names, images, strict=True))


def _crossing(image: Floats) -> float:
    """The mean of the pixels with one end in the middle third, at the distances that lie within it."""
    row, column = np.indices(image.shape)
    third = len(image) // 3
    is_crossing = ((row // third == 1) != (column // third == 1)) & (abs(row - column) < third)
    return float(pd.Series(image[is_crossing]).mean())
