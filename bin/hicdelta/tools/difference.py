from typing import Annotated

import typer

from hicdelta.tools._options import Output, References, Resolution, Targets, new_app
from hicdelta.tools._testing import Blocks, Method, TestMethod

app = new_app()


@app.command()
def difference(
    region: Annotated[str, typer.Argument(help="A TAD, such as chr6:43,605,000-44,050,000.")],
    reference: References,
    target: Targets,
    output: Output,
    block: Blocks = None,
    method: TestMethod = Method.counts,
    resolution: Resolution = None,
) -> None:
    """Write a TAD's normalised difference matrix, target over reference.

    Example: hicdelta difference chr6:43.6-44.1Mb --reference wt.cool --target ko.cool -o tad.tsv
    """
    import pandas as pd

    from hicdelta.api.comparing import Comparer, possible_method
    from hicdelta.api.inputs import open_inputs
    from hicdelta.contacts.genome import parse_region
    from hicdelta.differential.design import Design
    from hicdelta.errors import InputError, NotComputable
    from hicdelta.io.results import write_table

    design = Design([0] * len(reference) + [1] * len(target), block or ())
    inputs = open_inputs(reference + target)
    bin_size = resolution or inputs.tad_resolution()
    comparer = Comparer(inputs.maps, design, possible_method(method, inputs.maps), bin_size)
    chrom, start, end = parse_region(region, inputs.chromsizes)
    try:
        first, values = comparer.difference(chrom, start, end)
    except NotComputable as error:
        raise InputError(f"{region} cannot be compared ({error})", "Choose another region") from error
    starts = pd.RangeIndex(first, first + len(values)) * bin_size
    ends = (starts + bin_size).to_numpy().clip(max=inputs.chromsizes[chrom])
    bins = pd.DataFrame({"chrom": chrom, "start": starts, "end": ends})
    write_table(bins.join(pd.DataFrame(values, columns=starts)), output)
