"""The work of `check`: reads everything that a run will, and goes on after each problem."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from hicdelta.api.annotations import (
    Annotations,
    check_builds,
    check_expression,
    check_intervals,
    check_tracks,
)
from hicdelta.api.inputs import Inputs, give_baits
from hicdelta.api.loop_planning import planned_size
from hicdelta.contacts.genome import select
from hicdelta.contacts.libraries import capture_notes
from hicdelta.contacts.resolution import (
    COARSEST_TAD_BIN,
    COMPARTMENT_BIN,
    MAX_BINS,
    MAX_SPARSE_BINS,
    in_units,
    require_within_limit,
)
from hicdelta.errors import InputError
from hicdelta.io.aliases import inline_aliases
from hicdelta.io.maps import ContactMap, summed
from hicdelta.io.maps.builds import CLOSE_LOOK, require_one_build
from hicdelta.io.maps.shared import choose_chromosomes, listed
from hicdelta.io.sheet import entries, read_contrasts, read_sheet
from hicdelta.io.sheet_maps import Locator, open_sheet_maps
from hicdelta.io.text import column_key
from hicdelta.plan import FORMAT, Plan, Resolutions
from hicdelta.planning.design import (
    NO_BLOCK,
    Comparison,
    StudyDesign,
    check_rows,
    check_spellings,
    grouping_columns,
    make_design,
    put_in_order,
)
from hicdelta.planning.lanes import one_row_each, rows_of_samples
from hicdelta.planning.problems import Problems
from hicdelta.planning.terms import design_by_formula
from hicdelta.stats.formula import read_formula

UNEQUAL_DEPTH = 5


def make_plan(
    path: Path,
    contrasts: Path | None,
    given: Annotations,
    block: str,
    formula: str,
    order: Sequence[str],
    bin_sizes: Mapping[str, int],
    chromosomes: str | None,
    staged: Path | None,
    skip_loops: bool,
    threads: int,
) -> tuple[Plan, pd.DataFrame, pd.DataFrame | None]:
    """The plan, a table of the samples, and the binned signal that tells A from B, if one does.

    `bin_sizes` has those that the user chose, by their names in `Resolutions`.
    """
    problems = Problems()
    sheet = read_sheet(path)
    check_rows(sheet, str(path), problems)
    asked: list[Comparison] | None = None
    if contrasts:
        asked = []
        with problems.noting():
            asked = read_contrasts(contrasts)
    check_spellings(sheet, grouping_columns(asked, column_key(block)), str(path), problems)
    samples = one_row_each(sheet, str(path), problems)
    design = _design(samples, asked, column_key(block), formula, str(path), problems)
    with problems.noting("" if order else str(path)):
        put_in_order(design, samples, order)
    notes, cautions = design.notes, []
    if skipped := [str(row) for row in sheet.attrs["comments"]]:
        cautions.append(f"These rows of the sheet start with # and were skipped: {listed(skipped)}.")

    locator, files = Locator(path, staged), entries(sheet)
    by_row = open_sheet_maps(files, sheet["condition"].to_dict(), locator, problems, threads)
    maps = _maps_of_samples(design, rows_of_samples(sheet), by_row, locator, problems)
    notes += [locator.as_written(note, files) for each in maps.values() for note in each.notes]
    _check_values(design, maps, problems)
    genome: dict[str, int] = {}
    kept: dict[str, int] = {}
    compartment_bin = COMPARTMENT_BIN
    if maps:
        with _naming_rows(locator, maps, problems):
            genome, left_out = choose_chromosomes(list(maps.values()), chromosomes)
            notes += left_out
            kept = {name: genome[name] for name in select(genome, chromosomes)}
            require_one_build(list(maps.values()), list(kept), CLOSE_LOOK)
        with _naming_rows(locator, maps, problems):
            inputs = Inputs(list(maps.values()), genome or next(iter(maps.values())).chromsizes, list(kept))
            resolutions = _resolutions(inputs, bin_sizes, "tads" in given.intervals, notes)
            if "baits" in given.intervals:
                with problems.noting("--baits"):
                    give_baits(inputs.maps, given.intervals["baits"], inputs.chromsizes)
            notes += capture_notes(inputs.maps)
            compartment_bin = resolutions.compartments
            if not skip_loops:
                resolutions.loops = planned_size(
                    inputs, "loops" in given.intervals, notes, bin_sizes.get("loops")
                )
    cautions += check_builds(given, kept, compartment_bin, problems)
    for kind, file in [*given.intervals.items(), *(("peaks", file) for file in given.peaks.values())]:
        if kind == "baits":
            continue
        with problems.noting(f"--{kind}"):
            notes += check_intervals(kind, file, genome, kept)
    orientation, found = check_tracks(given, kept, compartment_bin, problems)
    cautions += found
    expression: dict[str, int] = {}
    if given.expression and not problems.messages:
        with problems.noting("--expression"):
            expression, found = check_expression(given.expression, given.intervals.get("genes"), design, kept)
            cautions += found
    if problems.messages:
        problems.messages = [
            locator.as_written(message, files) for message in dict.fromkeys(problems.messages)
        ]
        raise problems

    for sample in design.samples:
        sample.contacts = maps[sample.row].total
    notes += [*_depth_notes(design, maps), *cautions]
    plan = Plan(
        **vars(design),
        format=FORMAT,
        formula=formula or None,
        cautions=cautions,
        active_signal=given.active_signal,
        expression=expression,
        chromsizes=kept,
        aliases=inline_aliases(kept),
        resolutions=resolutions,
        holds_counts=all(each.holds_counts for each in maps.values()),
    )
    return plan, _sample_table(samples, design, maps), orientation


def _design(
    samples: pd.DataFrame,
    asked: list[Comparison] | None,
    block: str,
    text: str,
    label: str,
    problems: Problems,
) -> StudyDesign:
    if not text:
        return make_design(samples, asked, block, problems)
    if block not in ("", NO_BLOCK):
        problems.add("--block", "It does not go with --design", f"Add {block} to the formula instead")
    with problems.noting("--design"):
        formula = read_formula(text, samples)
        checked = grouping_columns(asked, block)
        check_spellings(samples, [name for name in formula.variables if name not in checked], label, problems)
        if not problems.messages:
            return design_by_formula(formula, asked, problems)
    return make_design(samples, [], NO_BLOCK, problems)


@contextmanager
def _naming_rows(locator: Locator, maps: Mapping[int, ContactMap], problems: Problems) -> Iterator[None]:
    """For a problem that lies between maps."""
    try:
        yield
    except InputError as error:
        rows = [str(row) for row in locator.rows_of(error.cause, maps)]
        where = f"{locator.sheet}, row{'s' * (len(rows) > 1)} {listed(rows)}" if rows else ""
        problems.add(where, error.cause, error.remedy)


def _maps_of_samples(
    design: StudyDesign,
    rows: Mapping[int, list[int]],
    by_row: Mapping[int, ContactMap],
    locator: Locator,
    problems: Problems,
) -> dict[int, ContactMap]:
    """The sum of each sample's rows, under its first row. A sample with a problem is left out."""
    maps = {}
    for sample in design.samples:
        own = rows[sample.row]
        sample.further_rows = own[1:]
        if own[1:]:
            design.notes.append(
                f"Rows {listed(list(map(str, own)))} are summed into one sample, {sample.name}."
            )
        if all(row in by_row for row in own):
            with _naming_rows(locator, by_row, problems):
                maps[sample.row] = summed([by_row[row] for row in own])
    return maps


def _check_values(design: StudyDesign, maps: Mapping[int, ContactMap], problems: Problems) -> None:
    opened = [sample for sample in design.samples if sample.row in maps]
    normalised = {sample.id: sample for sample in opened if not maps[sample.row].holds_counts}
    counted = {sample.id for sample in opened} - normalised.keys()
    for group in design.groups:
        rows = [str(normalised[each].row) for each in group.samples if each in normalised]
        if rows and counted.intersection(group.samples):
            problems.add(
                f"The {group.variable} '{group.name}'",
                f"Normalised values (row {listed(rows)}) cannot be merged with its other maps' counts",
                "Give raw counts for every sample",
            )
    if normalised:
        design.notes.append(
            f"The maps of {listed([each.name for each in normalised.values()])} hold normalised values, not "
            "counts, so all maps are compared as balanced, and copy number is not measured."
        )


def _resolutions(inputs: Inputs, asked: Mapping[str, int], has_tads: bool, notes: list[str]) -> Resolutions:
    size = asked.get("tads") or inputs.tad_resolution()
    for step, each in {**asked, "tads": size}.items():
        require_within_limit(
            max(inputs.chromsizes.values()), each, MAX_SPARSE_BINS if step == "loops" else MAX_BINS
        )
        for contact_map in inputs.maps:
            contact_map.source_of(each)
    is_usable = has_tads or size <= COARSEST_TAD_BIN
    if not is_usable:
        notes.append(
            f"Bins of {in_units(size)} are too coarse to find TADs, which needs {in_units(COARSEST_TAD_BIN)} "
            "or finer. Regions given with --tads can still be tested."
        )
    return Resolutions(
        tads=size if is_usable else None,
        compartments=asked.get("compartments") or inputs.compartment_resolution(),
        structure=asked.get("structure") or inputs.structure_resolution(),
        scc=asked.get("scc"),
        junctions=asked.get("junctions"),
        contacts=asked.get("contacts"),
        decay=inputs.decay_resolution(size),
    )


def _depth_notes(design: StudyDesign, maps: Mapping[int, ContactMap]) -> list[str]:
    counted = [(maps[s.row].contacts_per_bp, s.name) for s in design.samples if maps[s.row].holds_counts]
    if not counted or max(counted)[0] < UNEQUAL_DEPTH * min(counted)[0]:
        return []
    (least, shallowest), (most, deepest) = min(counted), max(counted)
    return [
        f"{deepest} is {most / least:.0f} times as deep as {shallowest}, which sets the default bin size."
    ]


def _sample_table(sheet: pd.DataFrame, design: StudyDesign, maps: Mapping[int, ContactMap]) -> pd.DataFrame:
    ours = pd.DataFrame(
        {
            "id": [sample.id for sample in design.samples],
            "group_id": [sample.group for sample in design.samples],
            "contacts": [round(sample.contacts) for sample in design.samples],
            "holds_counts": [maps[row].holds_counts for row in sheet.index],
        },
        sheet.index,
    )
    theirs = sheet.rename(columns={name: f"{name}_in_sheet" for name in ours})
    return pd.concat([ours[["id"]], theirs, ours.drop(columns="id")], axis=1)
