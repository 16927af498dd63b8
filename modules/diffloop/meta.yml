name: diffloop
description: Test each loop for a change between two conditions
keywords: [hi-c, chromatin, diffloop]
tools:
  - hicdelta:
      description: "See `hicdelta diffloop --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.loops`, the finest bin size, and `blocks`, a batch number for each map, references first. `contacts`, if given, sizes the request for resources"}
    - references: {type: file, description: "The maps of the reference, one a replicate"}
    - targets: {type: file, description: "The maps of the target, one a replicate"}
    - tads: {type: file, description: "The contrast's tested TADs, to link changed loops to, or []"}
    - loops: {type: file, description: "The loops to test, or [] to find them"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/loops.tsv": {type: file, description: "One row for each loop"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
