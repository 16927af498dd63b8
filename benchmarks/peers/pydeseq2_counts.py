"""Usage: COUNTS.tsv OUT.tsv. Tests the last two columns of counts against the first two."""

import sys

import pandas as pd
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats

counts = pd.read_csv(sys.argv[1], sep="\t").T
samples = pd.DataFrame({"condition": ["a", "a", "b", "b"]}, counts.index)
data = DeseqDataSet(counts=counts, metadata=samples, design="~condition", n_cpus=1, quiet=True)
data.deseq2()
tests = DeseqStats(data, contrast=["condition", "b", "a"], n_cpus=1, quiet=True)
tests.summary()
tests.results_df.to_csv(sys.argv[2], sep="\t", index=False)
