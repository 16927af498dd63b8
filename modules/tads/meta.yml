name: tads
description: Call TADs and their boundaries
keywords: [hi-c, chromatin, tads]
tools:
  - hicdelta:
      description: "See `hicdelta tads --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size. `contacts`, if given, sizes the request for resources"}
    - contact_map: {type: file, description: "A contact map"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tads:
    - - meta: {type: map, description: As given}
      - "*.tads.bed": {type: file, description: "The TADs"}
  boundaries:
    - - meta: {type: map, description: As given}
      - "*.boundaries.tsv": {type: file, description: "Their boundaries"}
  insulation:
    - - meta: {type: map, description: As given}
      - "*.insulation.bedGraph": {type: file, description: "The insulation score"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
