"""The charts of the section on single cells."""

from collections.abc import Mapping

import pandas as pd

from hicdelta.report import charts, palette
from hicdelta.report.content import Chart
from hicdelta.report.run import Run
from hicdelta.report.wording import percent

MOST_POINTS = 3000  # in one chart
CLASS_COLOURS = {"low": palette.DOWN, "median": palette.A, "high": palette.UP, "no class": palette.MUTED}
LOG = {"type": "log", "dtick": "D2", "tickformat": "~s"}


def depth(run: Run, cells: pd.DataFrame) -> Chart:
    shown, note = _some(cells[cells["contacts"] > 0])
    sets = [(each.name, run.colour(each.id), shown[shown["group"] == each.id]) for each in run.conditions]
    traces = [
        charts.points(
            own["contacts"], own["near_share"].round(3), name, colour, 5, text=own["cell"], hoverinfo="text"
        )
        for name, colour, own in [*sets, ("left out", palette.QUIET, shown[~shown["kept"]])]
        if len(own)
    ]
    figure = charts.figure(traces, "Contacts", "Share within 2 Mb", xaxis=LOG, showlegend=True, height=340)
    caption = f"One point a cell. The share of near contacts follows the cell cycle and the type.{note}"
    return Chart("Depth and range", caption, figure, "third")


def embedding(cells: pd.DataFrame, column: str, colours: Mapping[str, str]) -> Chart | None:
    """Coloured by cell_type or by donor."""
    shown, note = _some(cells.dropna(subset=["x", column]))
    traces = [
        charts.points(
            own["x"].round(2),
            own["y"].round(2),
            str(name),
            colours.get(str(name), palette.category(len(colours) + index)),
            5,
            text=own["cell"],
            hoverinfo="text",
        )
        for index, (name, own) in enumerate(shown.groupby(column, sort=False))
    ]
    bare, noun = charts.labelled_axis([]), column.removeprefix("cell_")
    figure = charts.figure(traces, "t-SNE 1", "t-SNE 2", xaxis=bare, yaxis=bare, showlegend=True, height=340)
    caption = f"Placed by their contacts alone. {neighbours(cells, noun)}{note}"
    return Chart(f"Cells by {noun}", caption, figure, "third") if traces else None


def neighbours(cells: pd.DataFrame, noun: str) -> str:
    share, chance = (percent(cells[f"same_{noun}{ending}"].mean()) for ending in ("", "_by_chance"))
    return f"{share} of a cell's nearest neighbours have its {noun}, against {chance} by chance."


def sampling(tables: Mapping[str, pd.DataFrame]) -> Chart | None:
    traces = []
    for index, (title, table) in enumerate(tables.items()):
        draws = table[table["share"] < 1].dropna(subset="jaccard")
        if len(draws):
            cells = draws["reference_cells"] + draws["target_cells"]
            means, colour = draws["jaccard"].groupby(cells).mean(), palette.category(index)
            more = {"legendgroup": title, "showlegend": False, "opacity": 0.5}
            traces.append(charts.points(cells, draws["jaccard"], title, colour, 5, **more))
            traces.append(charts.line(means.index.to_numpy(), means, title, colour, legendgroup=title))
    axes = {"xaxis": {"rangemode": "tozero"}, "yaxis": {"range": [-0.03, 1.03]}}
    figure = charts.figure(
        traces, "Cells of the two types", "Jaccard index", showlegend=True, height=340, **axes
    )
    caption = (
        "Calls from some of the cells against calls from all. With enough cells, the line flattens near 1."
    )
    return Chart("Are there enough cells?", caption, figure, "third") if traces else None


def variability(run: Run, tables: Mapping[str, pd.DataFrame]) -> Chart | None:
    if not tables:
        return None
    scored = pd.concat(
        [table.assign(place=index) for index, table in enumerate(tables.values())], ignore_index=True
    )
    shown, note = _some(scored.dropna(subset="score"))
    length = (shown["end"] - shown["start"]).rank(pct=True, method="first")
    shown = shown.assign(
        x=shown["place"] + 0.7 * (length - 0.5), kind=shown["class"].astype(object).fillna("no class")
    )
    traces = [
        charts.points(
            own["x"].round(3), own["score"].round(3), name, colour, 5, text=_places(own), hoverinfo="text"
        )
        for name, colour in CLASS_COLOURS.items()
        if len(own := shown[shown["kind"] == name])
    ]
    axis = charts.labelled_axis([run.group_names[group] for group in tables], zeroline=False)
    figure = charts.figure(traces, "", "Variability score", xaxis=axis, showlegend=True, height=340)
    caption = f"One point a TAD, from the shortest to the longest within each type.{note}"
    return Chart("Cells against their population", caption, figure, "third") if traces else None


def pairs(title: str, table: pd.DataFrame) -> Chart | None:
    shown, note = _some(table[table["distance_random"] > 0])
    excess = (100 * (shown["distance_between"] / shown["distance_random"] - 1)).round(2)
    sorted_by_type = shown["padj"] <= 0.05
    sets = (
        ("other TADs", palette.QUIET, ~sorted_by_type),
        ("cells sort by type", palette.UP, sorted_by_type),
    )
    traces = [
        charts.points(
            shown["distance_random"][own].round(4),
            excess[own],
            name,
            colour,
            5,
            text=_places(shown[own]),
            hoverinfo="text",
        )
        for name, colour, own in sets
        if own.any()
    ]
    figure = charts.figure(
        traces, "Distance in random pairs", "Excess between types (%)", showlegend=True, height=340
    )
    caption = (
        f"One point a TAD: how much more two imputed cells differ when they are of different types.{note}"
    )
    return Chart(f"Pairs of cells: {title}", caption, figure, "third") if traces else None


def _some(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    if len(table) <= MOST_POINTS:
        return table, ""
    return table.sample(MOST_POINTS, random_state=0), f" A random {MOST_POINTS:,} are shown."


def _places(tads: pd.DataFrame) -> list[str]:
    return [f"{chrom}:{start:,}-{end:,}" for chrom, start, end in tads[["chrom", "start", "end"]].to_numpy()]
