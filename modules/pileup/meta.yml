name: pileup
description: Average the maps over the TADs of each subtype
keywords: [hi-c, chromatin, pileup]
tools:
  - hicdelta:
      description: "See `hicdelta pileup --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size. `contacts`, if given, sizes the request for resources"}
    - table: {type: file, description: "The table of tested TADs, with subtypes"}
    - reference: {type: file, description: "The merged map of the reference"}
    - target: {type: file, description: "The merged map of the target"}
  - svs: {type: file, description: "Structural variants as BED or BEDPE, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/pileup.tsv": {type: file, description: "Mean observed over expected, in both conditions"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
