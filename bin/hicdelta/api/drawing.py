"""What the figures of results share. matplotlib is slow to load, so only `draw` methods import this."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hicdelta.contacts.genome import canonical
from hicdelta.errors import InputError
from hicdelta.report.palette import category

MB = 1e6


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (7, 4), sharex: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure of `size` inches, and its panels, row by row."""
    figure, grid = pyplot.subplots(rows, columns, figsize=size, sharex=sharex, layout="constrained")
    pyplot.close(figure)  # or a notebook would show it twice, and a loop would pile figures up
    panels = list(np.ravel(grid))
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def lines(table: pd.DataFrame, x: str, y: str, by: str) -> tuple[Figure, Axes]:
    """A line for each value of the column `by`."""
    return _by_group(table, x, y, by, linewidth=1)


def points(table: pd.DataFrame, x: str, y: str, by: str) -> tuple[Figure, Axes]:
    """A scatter plot with a colour for each value of the column `by`."""
    return _by_group(table, x, y, by, linestyle="", marker=".", alpha=0.7)


def along_chromosome(bins: pd.DataFrame, chrom: str | None, column: str, label: str) -> Figure:
    """A line for each sample, on one chromosome or the first."""
    chrom, shown = _on_chromosome(bins, chrom)
    figure, panel = lines(shown.assign(mb=(shown["start"] + shown["end"]) / 2 / MB), "mb", column, "sample")
    panel.set(xlabel=f"{chrom} (Mb)", ylabel=label)
    return figure


def triangles(panel: Axes, tads: pd.DataFrame, chrom: str, start: int, end: int) -> None:
    """Outlines the TADs of a region, each as high as it is long."""
    shown = tads[(tads["chrom"] == chrom) & (tads["end"] > start) & (tads["start"] < end)]
    for left, right in shown[["start", "end"]].to_numpy() / MB:
        panel.plot([left, (left + right) / 2, right], [0, right - left, 0], color="C0", linewidth=1)
    panel.set(xlim=(start / MB, end / MB), ylabel="TAD size (Mb)")


def bars(counts: pd.Series, label: str) -> Figure:
    """A labelled bar for each count, the first on top."""
    figure, (panel,) = new_figure(size=(5, 1 + 0.3 * len(counts)))
    panel.bar_label(panel.barh(list(counts.index), counts.to_numpy(int), color=category(0)), padding=2)
    panel.invert_yaxis()
    panel.set(xlabel=label)
    return figure


def chains(coordinates: pd.DataFrame, chrom: str | None = None) -> Figure:
    """Each condition's model of one chromosome or the first, in the plane of x and y."""
    chrom, shown = _on_chromosome(coordinates, chrom)
    figure, panel = lines(shown, "x", "y", by="condition")
    beads = panel.scatter(shown["x"], shown["y"], c=shown["start"] / MB, s=12, zorder=2)
    figure.colorbar(beads, label=f"{chrom} (Mb)")
    panel.set(aspect="equal", xlabel="x (steps)", ylabel="y (steps)")
    return figure


def _by_group(table: pd.DataFrame, x: str, y: str, by: str, **style: Any) -> tuple[Figure, Axes]:
    figure, (panel,) = new_figure()
    groups = table.groupby(table[by].astype("string").fillna("NA"), sort=False)
    for index, (name, rows) in enumerate(groups):
        panel.plot(rows[x].astype(float), rows[y].astype(float), color=category(index), label=name, **style)
    if len(table):
        figure.legend(title=by.replace("_", " "), loc="outside right upper", frameon=False)
    return figure, panel


def _on_chromosome(table: pd.DataFrame, chrom: str | None) -> tuple[str, pd.DataFrame]:
    names = {canonical(name): name for name in table["chrom"].unique()}
    key = next(iter(names), None) if chrom is None else canonical(str(chrom))
    if key not in names:
        raise InputError(
            f"The result has nothing on {chrom or 'any chromosome'}", "Draw one that its column chrom names"
        )
    return names[key], table[table["chrom"] == names[key]]
