from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hicdelta.simulate import KINDS
from hicdelta.tools._options import Chromosomes, Outdir, Resolution, Seed, Threads, new_app

app = new_app()
DEMO_GENOME = {"chr1": 48_000_000, "chr2": 36_000_000, "chr3": 24_000_000}
DEMO_RESOLUTION = 25_000
CONTACTS_PER_BP = 0.03
Change = StrEnum("Change", [(kind, kind) for kind in KINDS])  # type: ignore[misc]


@app.command()
def simulate(
    outdir: Outdir,
    source: Annotated[Path | None, typer.Option(help="A real map to thin, in place of simulating.")] = None,
    chromsizes: Annotated[Path | None, typer.Option(help="The genome to simulate.")] = None,
    change: Annotated[list[Change] | None, typer.Option(help="A kind to plant. By default, all.")] = None,
    share: Annotated[float, typer.Option(min=0, max=0.4, help="Share of the TADs to change.")] = 0.2,
    size: Annotated[float, typer.Option(min=0, max=5, help="Log2 change of the contacts touched.")] = 1.5,
    switched: Annotated[
        float, typer.Option(min=0, max=1, help="Share of simulated TADs that switch compartment.")
    ] = 0.05,
    contacts: Annotated[
        float | None,
        typer.Option(min=1, help="For each library. By default 30,000 per Mb, or a full share of --source."),
    ] = None,
    replicates: Annotated[int, typer.Option(min=1, max=100, help="For each condition.")] = 2,
    variation: Annotated[
        float, typer.Option(min=0, max=1, help="SD of a library's own departures, in log2.")
    ] = 0.05,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    seed: Seed = 0,
    threads: Threads = 1,
) -> None:
    """Make the maps of two conditions with planted changes, their sample sheet, and the truth.

    Example: hicdelta simulate --outdir demo --change split --size 0.5
    """
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.contacts.balance import balancing_weights
    from hicdelta.contacts.genome import chromosome_rng, select
    from hicdelta.contacts.matrix import Contacts
    from hicdelta.errors import InputError
    from hicdelta.io.files import write_text
    from hicdelta.io.genome import read_chromsizes
    from hicdelta.io.maps.write import write_map
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.simulate.study import Settings, Study, simulated_study, thinned_study

    settings = Settings(replicates, tuple(map(str, change or Change)), share, size, variation, switched)
    if source:
        inputs = open_inputs([source], chromosomes)
        real, genome = inputs.maps[0], {name: inputs.chromsizes[name] for name in inputs.chromosomes}
        bin_size, most = resolution or inputs.tad_resolution(), real.total / (2 * replicates)
        if not real.holds_counts:
            raise InputError(f"{source} holds normalised values", "Thinning needs raw counts")
        if not real.total:
            raise InputError(f"{source} holds no contacts", "Give a map that has some")
        if contacts and contacts > most:
            raise InputError(f"{source} is too shallow", f"Ask for at most {int(most)} --contacts")
    else:
        whole = read_chromsizes(chromsizes) if chromsizes else DEMO_GENOME
        genome = {name: whole[name] for name in select(whole, chromosomes)}
        bin_size = resolution or DEMO_RESOLUTION

    def study(chrom: str) -> Study:
        rng = chromosome_rng(seed, chrom)
        if source:
            return thinned_study(real.read(chrom, bin_size), (contacts or most) / real.total, settings, rng)
        per_bp = contacts / sum(whole.values()) if contacts else CONTACTS_PER_BP
        return simulated_study(chrom, genome[chrom], bin_size, per_bp * genome[chrom], settings, rng)

    studies = parallel_map(study, genome, threads)
    sheet = ["sample,condition,matrix"]
    for index, target in enumerate(settings.targets):
        condition = "treated" if target else "control"
        sample = f"{condition}_{index % replicates + 1}"
        libraries = zip(genome, (each.libraries[index] for each in studies), strict=True)
        levels = ([Contacts(c, genome[c], bin_size, m, balancing_weights(m))] for c, m in libraries)
        write_map(outdir / f"{sample}.cool", genome, levels)
        sheet.append(f"{sample},{condition},{sample}.cool")
    truth = pd.concat(each.truth for each in studies)
    write_table(truth, outdir / "truth.tsv")
    write_table(truth[["chrom", "start", "end"]], outdir / "tads.bed", header=False)
    if not source:
        write_table(pd.concat(each.genes for each in studies), outdir / "genes.bed", header=False)
    write_text("\n".join(sheet) + "\n", outdir / "samples.csv")
