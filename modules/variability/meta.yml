name: variability
description: Score how far the cells of one type depart from their population in each TAD
keywords: [hi-c, single-cell, variability]
tools:
  - hicdelta:
      description: "See `hicdelta variability --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`; `type`, the name of the cell type. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "The cells, in one or more .scool files"}
    - table: {type: file, description: "The table of cells that the pseudobulk module wrote"}
    - tads: {type: file, description: "The TADs"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}.variability.tsv": {type: file, description: "Each TAD's score and class"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
