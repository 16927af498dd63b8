name: cellsheet
description: Check a table of cells and list the files that it names
keywords: [hi-c, single-cell, cellsheet]
tools:
  - hicdelta:
      description: "See `hicdelta cellsheet --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - table: {type: file, description: "The table of cells, with the column matrix"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  listing:
    - - meta: {type: map, description: As given}
      - "listing.json": {type: file, description: "Each row's files"}
  problems:
    - - meta: {type: map, description: As given}
      - "problems.txt": {type: file, description: "What is wrong with the input, in place of the other outputs"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
