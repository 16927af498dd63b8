name: cellpairs
description: Compare each TAD between cells of two types, and between cells paired at random
keywords: [hi-c, single-cell, cellpairs]
tools:
  - hicdelta:
      description: "See `hicdelta cellpairs --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`; `types`, the names of the reference and the target. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "The cells, in one or more .scool files"}
    - table: {type: file, description: "The table of cells that the pseudobulk module wrote"}
    - tads: {type: file, description: "The TADs"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "${meta.id}/*.tsv": {type: file, description: "Variability by TAD and by pair of cells"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
