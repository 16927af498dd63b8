"""Where along the genome a contrast's changes lie."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from hicdelta.report import charts, features, palette
from hicdelta.report.content import Chart
from hicdelta.report.features import ShownContrast, is_called
from hicdelta.report.run import PLACE, Run
from hicdelta.report.wording import listed

MOST_CHROMOSOMES = 40
MOST_STRETCHES = 60_000  # of all contrasts together
NARROWEST = 1 / 700  # of the longest chromosome, so that every change shows
NAMES = {colour: name for name, colour in features.DIRECTIONS.items()}
SIDES = {palette.A: "Towards A", palette.B: "Towards B"}
UNASSIGNED = {palette.A: "Score rose", palette.B: "Score fell"}


def overview(run: Run, comparison: ShownContrast, tables: Mapping[str, pd.DataFrame]) -> Chart | None:
    sizes = run.plan.chromsizes
    longest = set(sorted(sizes, key=lambda chrom: -sizes[chrom])[:MOST_CHROMOSOMES])
    rows = {chrom: row for row, chrom in enumerate(name for name in sizes if name in longest)}
    called = {kind: own[is_called(own) & own["chrom"].isin(list(rows))] for kind, own in tables.items()}
    kinds = [kind for kind in features.KINDS if len(called.get(kind.id, ()))]
    if not kinds:
        return None
    most = MOST_STRETCHES // len(kinds) // len(run.plan.contrasts)
    changes = pd.concat([called[kind.id].head(most) for kind in kinds], ignore_index=True)
    # Nested TADs may change in opposite ways, and would hide each other in one lane.
    is_weaker_tad = (changes["kind"] == "tads") & changes["up"].eq(False).fillna(False)
    lane = changes["kind"].map({kind.id: index for index, kind in enumerate(kinds)}) + is_weaker_tad / 2
    lane = lane.astype(float).rank(method="dense") - 1
    count = int(lane.max()) + 1
    height = 0.75 / max(count, 2)  # of a lane, in rows
    offsets = (np.arange(count) - (count - 1) / 2) * height
    changes["lane"] = (changes["chrom"].map(rows) + offsets[lane.to_numpy(int)]).round(3)
    changes["colour"] = features.colours(changes)
    pitch, length = (
        float(np.clip(480 / len(rows), 8 * max(count, 3), 18 * max(count, 2))),
        max(sizes.values()),
    )

    def stretches(table: pd.DataFrame, name: str, colour: str, **more: Any) -> charts.Trace:
        """One broken line draws far more quickly than a shape for each interval."""
        middle = (table["start"] + table["end"]) / 2e6
        half = np.maximum(table["end"] - table["start"], NARROWEST * length) / 2e6
        x = np.column_stack([middle - half, middle + half, np.full(len(table), np.nan)]).ravel().round(4)
        return charts.line(
            x, np.repeat(table["lane"].to_numpy(), 3), name, colour, pitch * height * 0.85, **more
        )

    lanes = [(0, sizes[chrom], row + offset) for chrom, row in rows.items() for offset in offsets]
    traces = [
        stretches(
            pd.DataFrame(lanes, columns=["start", "end", "lane"]), "", palette.MISSING, showlegend=False
        )
    ]
    with_bins = set(changes["chrom"][changes["kind"] == "compartments"])
    sides = SIDES if with_bins <= run.oriented_chromosomes else UNASSIGNED
    traces += [
        stretches(own, name, colour)
        for colour, name in (NAMES | sides).items()
        if len(own := changes[changes["colour"] == colour])
    ]
    order = ", from the top lane down" if len(kinds) > 1 else ""
    caption = f"Changed {listed(kind.plural for kind in kinds)}{order}. Click one to explore it."
    if len(rows) < len(sizes):
        caption += f" Only the {len(rows)} longest chromosomes are shown."
    if any(len(own) > most for own in called.values()):
        caption += f" Only the {most:,} best supported of each kind are shown."
    figure = charts.figure(
        traces,
        "Position (Mb)",
        xaxis={"range": [0, length / 1e6], "ticks": "outside"},
        yaxis=charts.labelled_axis(list(rows), range=[len(rows) - 0.5, -0.5]),
        showlegend=True,
        height=round(len(rows) * pitch + 95),
    )
    figure["opens"] = {"contrast": comparison.id}
    figure["stretches"] = {"rows": changes[[*PLACE, "kind", "change", "lane"]], "height": height}
    return Chart("Genome overview", caption, figure, "full")
