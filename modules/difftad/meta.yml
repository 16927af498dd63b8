name: difftad
description: Test the TADs of one group of chromosomes for a change between two conditions
keywords: [hi-c, chromatin, difftad]
tools:
  - hicdelta:
      description: "See `hicdelta difftad --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size; optionally `blocks`, a batch number for each map, references first; and `shards`, the number of groups. `contacts`, if given, sizes the request for resources"}
    - references: {type: file, description: "The maps of the reference, one a replicate"}
    - targets: {type: file, description: "The maps of the target, one a replicate"}
    - tads: {type: file, description: "The TADs to test"}
    - shard: {type: string, description: "Which group of chromosomes, from 1"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  part:
    - - meta: {type: map, description: As given}
      - "part${shard}.tsv": {type: file, description: "Raw p-values, for the adjust module"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
