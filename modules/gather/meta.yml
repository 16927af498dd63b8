name: gather
description: Lay out each feature's score in each sample
keywords: [hi-c, chromatin, gather]
tools:
  - hicdelta:
      description: "See `hicdelta gather --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Key: `id`"}
    - scores: {type: file, description: "From the score module, for every shard"}
    - conditions: {type: list, description: "The condition of each sample, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  scores:
    - - meta: {type: map, description: As given}
      - "scores/*.tsv": {type: file, description: "A table for each kind of feature"}
  libraries:
    - - meta: {type: map, description: As given}
      - "replicates/*.tsv": {type: file, description: "Each library's copy number and background"}
  pileups:
    - - meta: {type: map, description: As given}
      - "loops/*.tsv": {type: file, description: "The pile-up of the loops, if any were scored"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
