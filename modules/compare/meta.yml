name: compare
description: Test every scored feature for a change between conditions
keywords: [hi-c, chromatin, compare]
tools:
  - hicdelta:
      description: "See `hicdelta compare --help`. `ext.args2` goes to subtypes"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Has an `id`"}
    - scores: {type: file, description: "What `score` wrote, for every shard"}
    - references: {type: list, description: "The names of the reference's samples, or []"}
    - targets: {type: list, description: "The names of the target's samples, or []"}
    - conditions: {type: list, description: "In their place, each sample's condition, for one test across all; or []"}
    - samples: {type: file, description: "The samples' columns, for --design; or []"}
    - matched: {type: file, description: "The reference's and the target's TADs from `consensus`, for `subtypes`; or []"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "${prefix}/*.tsv": {type: file, description: "A table for each kind of feature, and genome.tsv"}
  typed:
    - - meta: {type: map, description: As given}
      - "${prefix}/typed/*": {type: file, description: "With `matched`: tads.tsv with subtypes, changed.bed and regions.tsv"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
