"""With three or more conditions, the changed features by their course."""

import numpy as np
import pandas as pd

from hicdelta.report import charts, features
from hicdelta.report.content import Chart
from hicdelta.report.features import Kind
from hicdelta.report.run import ALL_CONDITIONS, Run
from hicdelta.report.wording import listed

MOST_ROWS = 200
GAP = 0.04  # between two courses, as a share of the rows: room for the name of a rare one


def summary(run: Run, kind: Kind) -> str:
    """As in "By course: 5 early up and 2 late down."; empty if none has one."""
    counts = features.courses(run, kind)["label"].value_counts()
    return (
        f"By course: {listed((f'{n:,} {label}' for label, n in counts.items()), 6)}." if len(counts) else ""
    )


def heat_map(run: Run, kind: Kind) -> Chart | None:
    """Each feature's change from the first condition, with the features of one course together."""
    rows = features.courses(run, kind)
    if rows["label"].isna().all():
        return None
    groups = [name.removesuffix(".change") for name in rows if name.endswith(".change")]
    shown = rows.iloc[:: -(-len(rows) // MOST_ROWS)].fillna({"label": "no clear course"})
    number, labels = pd.factorize(shown["label"])
    order = np.argsort(number, kind="stable")
    shown, number = shown.iloc[order], number[order]
    shown.index = np.arange(len(shown)) + number * int(np.ceil(GAP * len(shown)))
    middles = shown.index.to_series().groupby(number).mean()
    spaced = shown.assign(place=features.places(shown)).reindex(range(shown.index[-1] + 1))
    figure = charts.changes(
        spaced[[f"{group}.change" for group in groups]].to_numpy(float),
        "Change of score",
        charts.labelled_axis([run.group_names[group] for group in groups]),
        charts.labelled_axis(list(labels), tickvals=list(middles)),
    )
    figure |= {"opens": {"contrast": ALL_CONDITIONS, "kind": kind.id}, "picks": spaced["place"]}
    which = f" ({len(shown)} of {len(rows):,}, evenly picked)" if len(shown) < len(rows) else ""
    caption = (
        f"One row a changed {kind.noun}{which}, against {run.group_names[groups[0]]}. Click to explore it."
    )
    return Chart(f"Courses of {kind.plural}", caption, figure, "third")
