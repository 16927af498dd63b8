"""One section a contrast: what changed, across the genome and feature by feature."""

import pandas as pd

from hicdelta.plan import Contrast
from hicdelta.report import (
    contrast_charts,
    features,
    findings,
    meaning_charts,
    methods,
    pileups,
    trust,
    verdicts,
)
from hicdelta.report.content import Panel, Section
from hicdelta.report.features import ShownContrast, is_called
from hicdelta.report.overview import overview
from hicdelta.report.run import Run
from hicdelta.report.wording import counted


def build(run: Run) -> list[Section]:
    pairs = zip(run.plan.contrasts, features.comparisons(run), strict=False)
    return [_section(run, contrast, comparison) for contrast, comparison in pairs]


def _section(run: Run, contrast: Contrast, comparison: ShownContrast) -> Section:
    tables, title = features.tested(run, comparison), comparison.title
    answers = [*findings.answers(run, tables, title), *meaning_charts.answers(run, contrast)]
    target, reference = (
        f"{run.group_names[group]} ({counted(len(run.groups[group].samples), 'sample')})"
        for group in (contrast.target, contrast.reference)
    )
    effects = f"Effects are {target} over {reference}."
    if contrast.title:
        effects = f"Effects are fitted over all samples. Maps and pile-ups show {target} over {reference}."
    lede = " ".join([effects, *(answer.detail for answer in answers)])
    section = Section(f"contrast-{contrast.id}", title, lede, answers=answers)
    section.verdicts = [verdicts.verdict(run, contrast, tables)]
    section.warnings = trust.confounding(run, contrast)
    section.limits = [*section.warnings, *findings.limits(run, tables, title)]
    tables = {kind: rows for kind, rows in tables.items() if rows["called"].notna().any()}
    section.methods = methods.tests(run, contrast, tables)
    panels = [
        verdicts.table(run, contrast),
        overview(run, comparison, tables),
        *_statistics(run, comparison, tables),
        *_heat_maps(run, contrast, comparison, tables),
        *pileups.of_contrast(run, contrast),
        *meaning_charts.of_contrast(run, contrast),
    ]
    section.panels = [panel for panel in panels if panel]
    return section


def _statistics(run: Run, comparison: ShownContrast, tables: dict[str, pd.DataFrame]) -> list[Panel | None]:
    kinds = [kind for kind in features.kinds(run) if kind.id in tables]
    panels: list[Panel | None] = [
        contrast_charts.volcano(tables[kind.id], kind, comparison) for kind in kinds
    ]
    if "tads" in tables and is_called(tables["tads"]).any():
        panels.append(contrast_charts.subtypes(tables["tads"]))
    if "compartments" in tables and is_called(tables["compartments"]).any():
        panels.append(contrast_charts.switches(tables["compartments"]))
    return panels + [contrast_charts.histogram(run, tables[kind.id], kind) for kind in kinds[:1]]


def _heat_maps(
    run: Run, contrast: Contrast, comparison: ShownContrast, tables: dict[str, pd.DataFrame]
) -> list[Panel | None]:
    groups = (
        run.conditions if contrast.title else [run.groups[contrast.reference], run.groups[contrast.target]]
    )
    return [
        contrast_charts.heat_map(run, tables[kind.id], kind, comparison, groups)
        for kind in features.kinds(run)
        if kind.id in tables
    ]
