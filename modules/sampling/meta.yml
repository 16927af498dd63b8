name: sampling
description: Call changed TADs from some of the cells, and compare with all
keywords: [hi-c, single-cell, sampling]
tools:
  - hicdelta:
      description: "See `hicdelta sampling --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`; `types`, the names of the reference and the target; optionally `resolutions.tads`, the bin size. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "The cells, in one or more .scool files"}
    - table: {type: file, description: "The table of cells that the pseudobulk module wrote"}
    - tads: {type: file, description: "The TADs"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/sampling.tsv": {type: file, description: "The agreement of each draw of cells with all cells"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
