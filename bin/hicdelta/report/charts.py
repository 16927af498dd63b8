"""The usual kinds of chart, as plotly figures. scripts/charts.js holds the look that they share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hicdelta.report import palette
from hicdelta.report.content import Figure

Trace = dict[str, Any]
MOST_LABELLED_CELLS = 8  # a side
LONGEST_LABEL = 24
SADDLE_LIMIT = 1.0


def figure(traces: Sequence[Trace], x: str = "", y: str = "", **layout: Any) -> Figure:
    """`x` and `y` are the axes' titles."""
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": title}} | layout.get(axis, {})
    return {"data": list(traces), "layout": layout}


def points(x: ArrayLike, y: ArrayLike, name: str, colour: str, size: int = 6, **more: Any) -> Trace:
    marker = {"color": colour, "size": size} | more.pop("marker", {})
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker} | more


def line(x: ArrayLike, y: ArrayLike, name: str, colour: str, width: float = 1.8, **more: Any) -> Trace:
    style = {"color": colour, "width": width} | more.pop("line", {})
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style} | more


def bars(x: ArrayLike, y: ArrayLike, name: str, colour: str | Sequence[str], **more: Any) -> Trace:
    return {"type": "bar", "x": x, "y": y, "name": name, "marker": {"color": colour}} | more


def labelled_axis(labels: Sequence[str], **more: Any) -> dict[str, Any]:
    """Names at 0, 1, 2…; plotly would take a name like 2024-01 for a date."""
    short = [text if len(text) <= LONGEST_LABEL else f"{text[:11]}…{text[-12:]}" for text in labels]
    return {"tickvals": list(range(len(labels))), "ticktext": short, "showgrid": False} | more


def name_beside(text: str, x: float, y: float, right: float, down: float) -> dict[str, Any]:
    """An annotation that stands so many pixels from its point."""
    place = {"x": x, "y": y, "ax": right, "ay": round(down), "xanchor": "left" if right > 0 else "right"}
    style = {
        "font": {"size": 10},
        "arrowhead": 0,
        "arrowwidth": 0.6,
        "arrowcolor": palette.QUIET,
        "standoff": 5,
    }
    return {"text": text} | place | style


def colour_scale(colours: Sequence[str]) -> list[tuple[float, str]]:
    return [(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)]


def pair_matrix(pairs: pd.DataFrame, value: str) -> pd.DataFrame:
    """The symmetric square of a table with the columns sample1 and sample2. Its diagonal is NaN."""
    names = pd.unique(pairs[["sample1", "sample2"]].to_numpy().ravel())
    square = pairs.pivot(index="sample1", columns="sample2", values=value).reindex(index=names, columns=names)
    return square.fillna(square.T).astype(float)


def clustered_heatmap(square: pd.DataFrame, title: str, similarity: bool) -> Figure:
    """Rows and columns in the order of average-linkage clustering; darker is more alike."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    upper = square.to_numpy()[np.triu_indices(len(square), 1)]
    known = upper[np.isfinite(upper)]
    distances = np.nan_to_num(1 - upper if similarity else upper, nan=2).clip(0)
    order = leaves_list(linkage(distances, "average", optimal_ordering=True))
    square = square.iloc[order, order]
    names = list(square.index)
    trace = {
        "type": "heatmap",
        "z": np.where(np.eye(len(names)), float(similarity), square).round(3),
        "zmin": known.min(initial=0.9) if similarity else 0,
        "zmax": 1 if similarity else known.max(initial=0.1),
        "text": [[f"{row}\n{column}" for column in names] for row in names],
        "hovertemplate": "%{text}<br>%{z}<extra></extra>",
        "texttemplate": "%{z:.2f}" if len(names) <= MOST_LABELLED_CELLS else "",
        "colorscale": colour_scale(palette.SEQUENTIAL),
        "reversescale": not similarity,
        "colorbar": {"title": {"text": title}},
        "xgap": 2,
        "ygap": 2,
    }
    axes = labelled_axis(names, showline=False, constrain="domain")
    height = min(max(340, 160 + 15 * len(names)), 900)
    return figure(
        [trace],
        xaxis=axes | {"tickangle": -40},
        yaxis=axes | {"autorange": "reversed", "scaleanchor": "x"},
        height=height,
    )


def changes(values: np.ndarray, title: str, columns: dict[str, Any], rows: dict[str, Any]) -> Figure:
    """A heat map of signed values, scaled to all but the most extreme. `columns` and `rows` are its axes."""
    limit = max(float(np.nanpercentile(abs(values), 98)), 0.1)
    trace = {
        "type": "heatmap",
        "z": values.round(2),
        "zmin": -limit,
        "zmax": limit,
        "colorscale": colour_scale(palette.DIVERGING),
        "colorbar": {"title": {"text": title}},
        "hovertemplate": "%{z}<extra></extra>",
    }
    return figure(
        [trace],
        xaxis=columns | {"tickangle": -40, "showline": False},
        yaxis=rows | {"autorange": "reversed"},
        height=int(np.clip(130 + 15 * len(values), 260, 420)),
    )


def alike_together(rows: pd.DataFrame) -> np.ndarray:
    """The order of average-linkage clustering."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    return (
        leaves_list(linkage(rows, "average", optimal_ordering=True))
        if len(rows) > 1
        else np.arange(len(rows))
    )


def log2(ratios: np.ndarray) -> np.ndarray:
    """Finite where there is no contact."""
    return np.log2(np.asarray(ratios, float).clip(min=2**-10))


def image(pixels: pd.DataFrame, value: str) -> np.ndarray:
    """The image of a table with the columns row and column."""
    return pixels.pivot(index="row", columns="column", values=value).to_numpy()


def decay(traces: Sequence[Trace]) -> Figure:
    log = {"type": "log", "dtick": 1}
    axes: dict = {"xaxis": log, "yaxis": log | {"exponentformat": "power"}}
    return figure(traces, "Distance (Mb)", "Contact frequency", height=340, **axes)


def saddles(table: pd.DataFrame, corners: Sequence[str]) -> Figure:
    """One for each value of `sample`."""
    groups = table.groupby("sample", sort=False)
    images = [(str(name), log2(image(own, "observed_over_expected"))) for name, own in groups]
    return tiles(images, "log₂ obs. / exp.", SADDLE_LIMIT, corners)


def tiles(
    images: Sequence[tuple[str, np.ndarray]],
    title: str,
    limit: float,
    corners: Sequence[str] = (),
    outline: Sequence[float] | None = None,
    in_sets_of: int = 1,
) -> Figure:
    """Named square images on one diverging scale, in as many columns as the screen has room for.

    `corners` names the first and the last row. `outline` is where a dashed square starts and ends, as
    shares of the side. A set is not broken over two rows.
    """
    traces = [
        {"type": "heatmap", "name": name, "z": np.round(values, 2), "coloraxis": "coloraxis"}
        | {"hovertemplate": "%{z}<extra></extra>"}
        for name, values in images
    ]
    scale = {"colorscale": colour_scale(palette.DIVERGING), "cmin": -limit, "cmax": limit}
    layout = {"coloraxis": scale | {"colorbar": {"title": {"text": title}}}}
    return {
        "data": traces,
        "layout": layout,
        "tiles": {"corners": corners, "outline": outline, "set": in_sets_of},
    }
