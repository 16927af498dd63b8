"""The check of a sample sheet, and the plan of a run."""

from pathlib import Path

import pandas as pd

from hicdelta.api.annotations import Annotations
from hicdelta.api.arguments import Chromosomes, File, Length, Threads, base_pairs, with_commas
from hicdelta.api.named import Named, by_name
from hicdelta.api.planning import make_plan
from hicdelta.api.step import TableResult, step
from hicdelta.api.tables import replaces_last
from hicdelta.features import NAMES
from hicdelta.io.files import write_text
from hicdelta.io.genome import write_chromsizes
from hicdelta.io.intervals import read_intervals
from hicdelta.io.own_files import own_files
from hicdelta.io.results import write_table
from hicdelta.io.sheet import as_it_looks
from hicdelta.plan import Plan
from hicdelta.planning.places import expected_places


class CheckedSheet(TableResult):
    """A data frame of the samples: the sheet's columns, with each sample's id and contacts."""

    plan: Plan
    genes: pd.DataFrame | None  # only for the pipeline, whose report shows them
    orientation: pd.DataFrame | None  # likewise: the binned signal that tells compartment A from B

    @replaces_last
    def write(self, outdir: File) -> None:
        """Writes samples.tsv, chrom.sizes and plan.json, but never over a user's own file."""
        with own_files(Path(outdir)) as folder:
            write_table(self, folder / "samples.tsv")
            write_chromsizes(self.plan.chromsizes, folder / "chrom.sizes")
            write_text(self.plan.model_dump_json(indent=2) + "\n", folder / "plan.json")
            if self.settings["staged"]:
                write_text("\n".join(expected_places(self.plan, NAMES)) + "\n", folder / "expected.txt")
            if self.orientation is not None:
                write_table(self.orientation, folder / "orientation.bedGraph", header=False)
            if self.genes is not None:
                write_table(self.genes[["chrom", "start", "end", "name"]], folder / "genes.bed", header=False)


@step("start", writes="folder")
def check(
    samples: File,
    *,
    contrasts: File | None = None,
    tads: File | None = None,
    loops: File | None = None,
    ctcf: File | None = None,
    fasta: File | None = None,
    genes: File | None = None,
    peaks: Named = None,
    signal: Named = None,
    expression: Named = None,
    svs: File | None = None,
    baits: File | None = None,
    block: str | None = None,
    design: str | None = None,
    order: str | None = None,
    active_signal: str | None = None,
    skip_loops: bool = False,
    resolution: Length | None = None,
    compartment_resolution: Length | None = None,
    loop_resolution: Length | None = None,
    contact_resolution: Length | None = None,
    junction_resolution: Length | None = None,
    scc_resolution: Length | None = None,
    structure_resolution: Length | None = None,
    chromosomes: Chromosomes = None,
    staged: File | None = None,
    threads: Threads = 1,
) -> CheckedSheet:
    """Check a sample sheet and its files, tell all problems at once, and write the plan of a run.

    Reads all that a run would. docs/inputs.md describes the files.

    Example: hicdelta check samples.csv --tads tads.bed --outdir checked

    Args:
        samples: The sample sheet, with the columns sample, condition and matrix.
        contrasts: A table of id, variable, reference and target. Without it, all against the first.
        tads: TADs to test.
        loops: Loops to test.
        ctcf: CTCF sites with their strand.
        fasta: The genome's sequence.
        genes: Genes, as BED or GTF.
        peaks: Peaks, as BED or narrowPeak. In Python, also a mapping from names to files.
        signal: A bigWig or bedGraph. In Python, also a mapping from names to files.
        expression: Results of DESeq2, edgeR, limma or scanpy, named by their contrasts if there are several.
        svs: Structural variants, as BED, BEDPE or VCF.
        block: The sheet's column to block on, or "none". By default batch, where that is possible.
        design: A formula over the sheet's columns, such as "~ donor + condition". See docs/designs.md.
        order: Three or more conditions with commas between, in the order of their course. By default that of
            the sheet's column time, if it has one.
        active_signal: The name of a signal that is high in compartment A, such as ATAC-seq. No other signal
            tells A from B.
        skip_loops: Plan no bin size for loops.
        resolution: The bin size for TADs. By default it follows the depth, as the others do.
        compartment_resolution: The bin size for compartments.
        loop_resolution: The bin size for loops.
        contact_resolution: The side of the smallest tiles of changed contacts.
        junction_resolution: The finest bin size in which junctions are sought.
        scc_resolution: The bin size for the replicates' correlation.
        structure_resolution: The bin size for 3D models.
        staged: For workflows: a folder with row R's files as R.map and R.bins.
        threads: How many maps to read at once. It helps with pairs and other text.
    """
    intervals = {"tads": tads, "genes": genes, "svs": svs, "loops": loops, "ctcf": ctcf, "baits": baits}
    peak_files, signals, tables = (
        {name: Path(file) for name, file in by_name(each, "").items()} for each in (peaks, signal, expression)
    )
    lists = {kind: Path(file) for kind, file in intervals.items() if file}
    given = Annotations(lists, _path(fasta), peak_files, signals, tables, active_signal or None)
    lengths = {
        "tads": resolution,
        "compartments": compartment_resolution,
        "loops": loop_resolution,
        "contacts": contact_resolution,
        "junctions": junction_resolution,
        "scc": scc_resolution,
        "structure": structure_resolution,
    }
    plan, table, orientation = make_plan(
        Path(samples),
        _path(contrasts),
        given,
        block or "",
        (design or "").strip(),
        [as_it_looks(name) for name in (order or "").split(",") if name.strip()],
        {name: size for name, length in lengths.items() if (size := base_pairs(length))},
        with_commas(chromosomes),
        _path(staged),
        skip_loops,
        threads,
    )
    return CheckedSheet(
        table,
        plan=plan,
        orientation=orientation if staged else None,
        genes=read_intervals(Path(genes), plan.chromsizes) if genes and staged else None,
        settings={"resolution": plan.resolutions.tads, "staged": bool(staged)},
        notes=[*plan.reading, *plan.notes],
    )


def _path(file: File | None) -> Path | None:
    return Path(file) if file else None
