name: consensus
description: Call one set of TADs to test from the maps of several conditions
keywords: [hi-c, chromatin, consensus]
tools:
  - hicdelta:
      description: "See `hicdelta consensus --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size. `beside` names maps that are matched but not pooled. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tads:
    - - meta: {type: map, description: As given}
      - "${meta.id}/consensus.bed": {type: file, description: "The TADs"}
  matched:
    - - meta: {type: map, description: As given}
      - "${meta.id}/*.matched.bed": {type: file, description: "The TADs of each condition, on the shared boundaries"}
  boundaries:
    - - meta: {type: map, description: As given}
      - "consensus_boundaries.tsv": {type: file, description: "The boundaries to test"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
