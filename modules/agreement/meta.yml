name: agreement
description: Measure each sample and compare all pairs, with quality, stationary and scc in one task
keywords: [hi-c, chromatin, replicates]
tools:
  - hicdelta:
      description: "See `hicdelta quality --help`. `ext.args2` goes to stationary, and `ext.args3` to scc"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Has an `id`"}
    - maps: {type: file, description: "One map a sample"}
    - conditions: {type: list, description: "Each map's condition, or []"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "${prefix}/*.tsv": {type: file, description: "The tables of all three steps. One map has no SCC"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
