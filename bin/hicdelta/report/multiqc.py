"""MultiQC custom content. Samples go by their ids, which are safe in any page."""

import pandas as pd

from hicdelta.io.results_folder import ResultsFolder
from hicdelta.report.charts import pair_matrix
from hicdelta.report.features import is_called

GENERAL_COLUMNS = {
    "contacts": {"title": "Contacts", "description": "All contacts of the library", "format": "{:,.0f}"},
    "cis_share": {"title": "Cis share", "description": "Contacts within a chromosome", "format": "{:.2f}"},
    "long_range_share": {"title": "Cis ≥ 1 Mb", "description": "Share of cis contacts", "format": "{:.2f}"},
    "scc_own": {"title": "SCC", "description": "With the nearest replicate", "format": "{:.3f}"},
}


def custom_content(files: ResultsFolder) -> dict[str, dict]:
    """By file name."""
    parts = {
        "samples": _samples(files),
        "decay": _decay(files),
        "scc": _scc(files),
        "changes": _changes(files),
    }
    parent = {"parent_id": "hicdelta", "parent_name": "hicdelta"}
    return {
        f"hicdelta_{name}_mqc.json": {"id": f"hicdelta_{name}", **parent, **part}
        for name, part in parts.items()
        if part
    }


def _samples(files: ResultsFolder) -> dict | None:
    tables = [files.table(f"replicates/{name}.tsv") for name in ("quality", "agreement")]
    if not (
        found := [table.set_index("sample").filter(GENERAL_COLUMNS) for table in tables if table is not None]
    ):
        return None
    table = pd.concat(found, axis=1).dropna(axis=1, how="all")
    data = {sample: row.dropna().to_dict() for sample, row in table.iterrows()}
    return {
        "plot_type": "generalstats",
        "headers": {name: GENERAL_COLUMNS[name] for name in table},
        "data": data,
    }


def _decay(files: ResultsFolder) -> dict | None:
    table = files.table("replicates/decay.tsv")
    if table is None or table.empty:
        return None
    axes = {
        "xlab": "Distance (bp)",
        "ylab": "Contact frequency",
        "xlog": True,
        "ylog": True,
        "tt_decimals": 8,
    }
    data = {
        sample: own[["distance", "frequency"]].to_numpy().tolist() for sample, own in table.groupby("sample")
    }
    return _plot("decay", "linegraph", "Distance decay", axes, data)


def _scc(files: ResultsFolder) -> dict | None:
    pairs = files.table("replicates/scc.tsv")
    if pairs is None or pairs["scc"].isna().all():
        return None
    data = {
        sample: row.dropna().to_dict() | {sample: 1.0} for sample, row in pair_matrix(pairs, "scc").iterrows()
    }
    return _plot("scc", "heatmap", "Stratum-adjusted correlation", {"tt_decimals": 3}, data)


def _changes(files: ResultsFolder) -> dict | None:
    data = {}
    for contrast in files.plan.contrasts:
        tads = files.table(f"differential/{contrast.id}/tads.tsv")
        if tads is not None and len(tads):
            called, untested = int(is_called(tads).sum()), int(tads["called"].isna().sum())
            data[contrast.id] = {
                "changed": called,
                "not called": len(tads) - called - untested,
                "not tested": untested,
            }
    return _plot("changes", "bargraph", "Changed TADs", {"ylab": "TADs"}, data) if data else None


def _plot(name: str, kind: str, title: str, options: dict, data: dict) -> dict:
    config = {"id": f"hicdelta_{name}_plot", "title": f"hicdelta: {title}", **options}
    return {"section_name": title, "plot_type": kind, "pconfig": config, "data": data}
