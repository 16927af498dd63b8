name: diffboundary
description: Test each boundary for a change between two conditions
keywords: [hi-c, chromatin, diffboundary]
tools:
  - hicdelta:
      description: "See `hicdelta diffboundary --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size, and `blocks`, a batch number for each map, references first. `contacts`, if given, sizes the request for resources"}
    - references: {type: file, description: "The maps of the reference, one a replicate"}
    - targets: {type: file, description: "The maps of the target, one a replicate"}
    - boundaries: {type: file, description: "The boundaries to test, or [] to find them"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/boundaries.tsv": {type: file, description: "One row for each boundary"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
