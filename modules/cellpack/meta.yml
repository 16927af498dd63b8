name: cellpack
description: Gather cells that have a file each into one .scool
keywords: [hi-c, single-cell, cellpack]
tools:
  - hicdelta:
      description: "See `hicdelta cellpack --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`; `part` and `parts`, to take every `parts`-th cell from the `part`-th on"}
    - table: {type: file, description: "The table of cells, with the column matrix"}
    - maps: {type: file, description: "This part's files"}
    - names: {type: list, description: "For each file of row R, R.map or R.bins"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  maps:
    - - meta: {type: map, description: As given}
      - "${meta.id}.scool": {type: file, description: "This part's cells"}
  problems:
    - - meta: {type: map, description: As given}
      - "problems.txt": {type: file, description: "What is wrong with the input, in place of the other outputs"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
