"""Opens a finished run for the report and for figures."""

from pathlib import Path

from hicdelta.api.arguments import File
from hicdelta.api.intervals import TableSource, as_intervals
from hicdelta.io.results_folder import ResultsFolder
from hicdelta.report.run import Run

GENES = "pipeline_info/genes.bed"


def open_run(folder: File, genes: TableSource | None = None, threads: int = 1) -> Run:
    """Without `genes`, the run's own."""
    files = ResultsFolder(Path(folder))
    source = own_genes(files) if genes is None else genes
    return Run(files, None if source is None else as_intervals(source, files.plan.chromsizes), threads)


def own_genes(files: ResultsFolder) -> Path | None:
    """A folder of format 1 holds no genes, but names the file that they came from."""
    if kept := files.file(GENES):
        return kept
    given, outdir = files.params.get("genes"), Path(files.params.get("outdir") or "/")
    if not given:
        return None
    # A relative path starts where the pipeline was launched, as that of the results does.
    launched = Path() if outdir.is_absolute() else files.path.joinpath(*[".."] * len(outdir.parts))
    return launched / given if (launched / given).is_file() else None
