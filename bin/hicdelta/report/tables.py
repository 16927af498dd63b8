"""Single result tables as matplotlib figures, for results that draw themselves."""

import pandas as pd
from matplotlib.figure import Figure

from hicdelta.report import charts
from hicdelta.report.content import Chart
from hicdelta.report.paper.charts import chart_figure


def scc_heatmap(pairs: pd.DataFrame) -> Figure:
    """`pairs` has sample1, sample2 and scc."""
    square = charts.pair_matrix(pairs, "scc")
    return chart_figure(Chart("Similarity of samples", "", charts.clustered_heatmap(square, "SCC", True)))
