"""Draws the page's charts with matplotlib. It reads the part of plotly's form that `report.charts` writes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, LogLocator, MultipleLocator, NullFormatter, PercentFormatter

from hicdelta.report import content, palette
from hicdelta.report.charts import Trace
from hicdelta.report.content import Chart
from hicdelta.report.paper.style import WIDTH, ramp, styled

WIDTHS = {"third": 3.5, "half": 4.7, "full": WIDTH}  # inches: 89, 120 and 183 mm
POINTS_PER_PIXEL = 0.7
MARKERS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "triangle-up": "^",
    "cross": "P",
    "triangle-down": "v",
    "x": "X",
}
DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-."}
TILES_ACROSS, TILE_SIDE = 6, 1.6


def chart_figure(chart: Chart, subject: str = "") -> Figure:
    """`subject`, such as the contrast, follows the chart's title."""
    with styled():
        figure = _tiles(chart.figure) if "tiles" in chart.figure else _plain(chart)
        figure.suptitle(
            "\n".join(filter(None, [chart.title, subject])), x=0.01, ha="left", size=8, weight="bold"
        )
    return figure


def _plain(chart: Chart) -> Figure:
    layout = chart.figure["layout"]
    figure = Figure((WIDTHS[chart.width], layout.get("height", 280) / 100 + 0.4), layout="constrained")
    axes = figure.add_subplot()
    named: dict[str, Artist] = {}
    stacked = np.zeros(())
    for trace in chart.figure["data"]:
        if trace.get("type") == "heatmap":
            _heat_map(axes, trace)
        elif trace.get("mode") == "text":
            for x, y, text in zip(trace["x"], trace["y"], trace["text"], strict=True):
                axes.text(x, y, text, va="center", size=7)
        elif trace["type"] == "bar":
            named[trace["name"]] = _bars(axes, trace, stacked)
            stacked = stacked + np.asarray(trace["x"]) * (layout.get("barmode") == "stack")
        elif (drawn := _scatter(axes, trace)) and trace.get("showlegend", True):
            named[trace["name"]] = drawn
    _axis(axes, axes.xaxis, layout["xaxis"])
    _axis(axes, axes.yaxis, layout["yaxis"])
    if layout["yaxis"].get("scaleanchor"):
        axes.set_aspect(1, "box")
    for note in layout.get("annotations", ()):
        offset = note["ax"] * POINTS_PER_PIXEL, -note["ay"] * POINTS_PER_PIXEL
        thread = {"arrowstyle": "-", "lw": 0.4, "color": palette.QUIET}
        axes.annotate(
            note["text"],
            (note["x"], note["y"]),
            offset,
            textcoords="offset points",
            ha=note["xanchor"],
            va="center",
            size=6,
            arrowprops=thread,
        )
    if layout.get("showlegend", len(named) > 1) and named:
        across = max(1, int(figure.get_figwidth() / (0.45 + 0.06 * max(map(len, named)))))
        figure.legend(
            named.values(),
            list(named),
            loc="outside lower center",
            ncols=across,
            handlelength=1.5,
            columnspacing=1,
        )
    return figure


def _scatter(axes: Axes, trace: Trace) -> Artist:
    x, y = np.asarray(trace["x"], float), np.asarray(trace["y"], float)
    if trace["mode"] == "markers":
        marker = trace["marker"]
        style = {
            "marker": MARKERS[marker.get("symbol", "circle")],
            "ms": marker["size"] * POINTS_PER_PIXEL,
            "mew": 0,
        }
        return axes.plot(x, y, ls="", color=marker["color"], alpha=trace.get("opacity"), **style)[0]
    line = trace["line"]
    style = {
        "lw": line["width"] * POINTS_PER_PIXEL,
        "ls": DASHES[line.get("dash", "solid")],
        "solid_capstyle": "butt",
    }
    steps = "steps-post" if line.get("shape") == "hv" else "default"
    return axes.plot(x, y, color=line["color"], drawstyle=steps, **style)[0]


def _bars(axes: Axes, trace: Trace, stacked: np.ndarray) -> Artist:
    x, y, colour = np.asarray(trace["x"], float), np.asarray(trace["y"], float), trace["marker"]["color"]
    if trace.get("orientation") == "h":
        return axes.barh(y, x, 0.7, stacked, color=colour)[0]
    return axes.bar(x, y, 0.9 * np.diff(x).min(initial=1), color=colour)[0]


def _heat_map(axes: Axes, trace: Trace) -> None:
    colours = ramp([colour for _, colour in trace["colorscale"]])
    colours = colours.reversed() if trace.get("reversescale") else colours
    values = np.asarray(trace["z"], float)
    image = axes.imshow(
        values, colours, vmin=trace["zmin"], vmax=trace["zmax"], aspect="auto", interpolation="none"
    )
    axes.figure.colorbar(image, shrink=0.7, label=trace["colorbar"]["title"]["text"])
    for (row, column), value in np.ndenumerate(values) if trace.get("texttemplate") else ():
        is_dark = sum(colours(image.norm(value))[:3]) < 1.6
        text = f"{value:.2f}" if np.isfinite(value) else ""
        axes.text(column, row, text, ha="center", va="center", size=6, color="white" if is_dark else "black")


def _axis(axes: Axes, axis: Axis, settings: Mapping[str, Any]) -> None:
    name = "x" if axis is axes.xaxis else "y"
    axis.set_label_text(settings["title"]["text"])
    if settings.get("type") == "log":
        axes.set(**{f"{name}scale": "log"})
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if settings["dtick"] == "D2" else (1,)))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())
    elif settings.get("dtick"):
        axis.set_major_locator(MultipleLocator(settings["dtick"]))
    if "tickvals" in settings:
        slanted: dict = (
            {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if settings.get("tickangle") else {}
        )
        axis.set_ticks(settings["tickvals"], settings["ticktext"], **slanted)
    if settings.get("tickformat") == ".0%":
        axis.set_major_formatter(PercentFormatter(1, 0))
    if "range" in settings:
        axes.set(**{f"{name}lim": settings["range"]})
    elif settings.get("rangemode") == "tozero":
        axes.set(**{f"{name}lim": (0, None)})


def _tiles(chart: content.Figure) -> Figure:
    traces, tiles, scale = chart["data"], chart["tiles"], chart["layout"]["coloraxis"]
    across = min(len(traces), max(TILES_ACROSS // tiles["set"], 1) * tiles["set"])
    down = -(-len(traces) // across)
    side = min(TILE_SIDE, (WIDTH - 0.8) / across)
    figure = Figure((side * across + 0.8, (side + 0.25) * down + 0.45), layout="constrained")
    colours = ramp([colour for _, colour in scale["colorscale"]])
    for index, trace in enumerate(traces):
        axes, count = figure.add_subplot(down, across, index + 1), len(trace["z"])
        image = axes.imshow(trace["z"], colours, vmin=scale["cmin"], vmax=scale["cmax"], interpolation="none")
        ticks = [1, count - 2] if tiles["corners"] else []
        axes.set(xticks=ticks, yticks=ticks, xticklabels=tiles["corners"], yticklabels=tiles["corners"])
        axes.set_title(trace["name"], size=6).set_in_layout(index % tiles["set"] == 0)
        axes.spines[:].set_visible(True)
        if tiles["outline"]:
            low, high = (share * count - 0.5 for share in tiles["outline"])
            axes.add_patch(Rectangle((low, low), high - low, high - low, fill=False, lw=0.5, ls="--"))
    figure.colorbar(
        image, ax=figure.axes, shrink=0.8 / down, aspect=12, label=scale["colorbar"]["title"]["text"]
    )
    return figure
