name: compare
description: Test every scored feature for a change between conditions
keywords: [hi-c, chromatin, compare]
tools:
  - hicdelta:
      description: "See `hicdelta compare --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `blocks`, a batch number for each compared sample, references first"}
    - references: {type: list, description: "The names of the reference's samples, or []"}
    - targets: {type: list, description: "Those of the target, or []"}
    - conditions: {type: list, description: "In their place, each sample's condition, for one test across all"}
    - scores: {type: file, description: "From the score module, for every shard"}
  - sheet: {type: file, description: "The samples' columns, or []. It goes with `meta.formula`, `meta.term` and `meta.levels`, which replace the references and targets"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "${meta.id}/*.tsv": {type: file, description: "A table for each kind of feature, and the verdict on the whole genome"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
