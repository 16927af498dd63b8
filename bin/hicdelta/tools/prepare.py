from pathlib import Path
from typing import Annotated

import typer

from hicdelta.tools._options import Chromosomes, Maps, Output, Threads, length_option, new_app

app = new_app()


@app.command()
def prepare(
    maps: Maps,
    output: Output,
    resolution: Annotated[
        list[int] | None,
        length_option("A bin size to store; repeat for more. By default, one that suits each step."),
    ] = None,
    chromsizes: Annotated[
        Path | None, typer.Option(help="The chromosomes to keep, in this file's order and spelling.")
    ] = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Coarsen, mask and balance a copy of a map. Several maps are merged into one.

    Example: hicdelta prepare rep1.cool rep2.hic --resolution 25kb -o merged.mcool
    """
    from hicdelta.api.inputs import open_inputs
    from hicdelta.contacts.matrix import Contacts, coarsen
    from hicdelta.contacts.resolution import source_resolution
    from hicdelta.errors import InputError
    from hicdelta.io.genome import read_chromsizes
    from hicdelta.io.maps.base import weights_for
    from hicdelta.io.maps.write import write_map
    from hicdelta.parallel import thread_stream

    inputs = open_inputs(maps, chromosomes, genome=read_chromsizes(chromsizes) if chromsizes else None)
    kept = {chrom: inputs.chromsizes[chrom] for chrom in inputs.chromosomes}
    sizes = resolution or [
        inputs.tad_resolution(),
        inputs.compartment_resolution(),
        inputs.structure_resolution(),
    ]
    holds_counts = inputs.maps[0].holds_counts
    if any(each.holds_counts != holds_counts for each in inputs.maps):
        raise InputError("Raw counts and normalised values cannot be merged", "Give raw counts for every map")

    def levels(chrom: str) -> list[Contacts]:
        if len(maps) == 1 and not holds_counts:  # the map knows which of its levels are still balanced
            return [inputs.maps[0].read(chrom, size) for size in sorted(set(sizes))]
        done: dict[int, Contacts] = {}
        for size in sorted(set(sizes)):
            if finer := source_resolution(done, size):
                counts = coarsen(done[finer].counts, size // finer)
            else:
                counts = inputs.maps[0].counts(chrom, size)
                for other in inputs.maps[1:]:
                    counts = counts + other.counts(chrom, size)
            weights = weights_for(counts, holds_counts, is_summed=True)
            done[size] = Contacts(chrom, kept[chrom], size, counts, weights)
        return list(done.values())

    facts = {
        "library-bp": max(each.library_bp for each in inputs.maps),
        "exact-lengths": int(bool(chromsizes) or any(each.exact_lengths for each in inputs.maps)),
    }
    total = sum(each.total for each in inputs.maps)
    write_map(output, kept, thread_stream(levels, kept, threads), total, facts)
