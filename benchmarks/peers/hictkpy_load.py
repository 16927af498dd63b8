"""Bins PAIRS with SIZES at RESOLUTION into OUTPUT, with the writer behind `hictk load`."""

import gzip
import itertools
import sys
from pathlib import Path

import hictkpy
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

source, sizes, resolution, output = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
lengths = {name: int(length) for name, length in map(str.split, Path(sizes).read_text().splitlines())}
firsts = np.cumsum([0, *(-(-length // resolution) for length in lengths.values())])
first_bin = dict(zip(lengths, firsts, strict=False))
with gzip.open(source, "rt") as file:
    header = len(list(itertools.takewhile(lambda line: line.startswith("#"), file)))

name = pa.dictionary(pa.int32(), pa.string())
types = {"f1": name, "f2": pa.int64(), "f3": name, "f4": pa.int64()}
writer = hictkpy.cooler.FileWriter(output, lengths, resolution)
for batch in csv.open_csv(
    source,
    csv.ReadOptions(block_size=1 << 28, skip_rows=header, autogenerate_column_names=True),
    csv.ParseOptions(delimiter="\t"),
    csv.ConvertOptions(column_types=types, include_columns=list(types)),
):
    rows, columns = (
        np.array([first_bin[each] for each in chroms.dictionary.to_pylist()])[chroms.indices.to_numpy()]
        + (positions.to_numpy() - 1) // resolution
        for chroms, positions in (batch.columns[:2], batch.columns[2:])
    )
    keys, counts = np.unique(rows * firsts[-1] + columns, return_counts=True)
    pixels = pd.DataFrame({"bin1_id": keys // firsts[-1], "bin2_id": keys % firsts[-1], "count": counts})
    writer.add_pixels(pixels)
writer.finalize()
