name: pseudobulk
description: Filter cells, and sum them into a map for each type and donor
keywords: [hi-c, single-cell, pseudobulk]
tools:
  - hicdelta:
      description: "See `hicdelta pseudobulk --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "The cells, in one or more .scool files"}
    - table: {type: file, description: "The table of cells, or [] if all are of one type"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  cells:
    - - meta: {type: map, description: As given}
      - "cells.tsv": {type: file, description: "Each cell's quality figures and pool"}
  sheet:
    - - meta: {type: map, description: As given}
      - "samples.tsv": {type: file, description: "The sample sheet of the pools"}
  maps:
    - - meta: {type: map, description: As given}
      - "*.cool": {type: file, description: "The map of each pool"}
  problems:
    - - meta: {type: map, description: As given}
      - "problems.txt": {type: file, description: "What is wrong with the input, in place of the other outputs"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
