name: difftad_across
description: Test each TAD for a difference among three or more conditions
keywords: [hi-c, chromatin, difftad_across]
tools:
  - hicdelta:
      description: "See `hicdelta difftad --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size; optionally `blocks`, a batch number for each map. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
    - conditions: {type: list, description: "The condition of each map"}
    - tads: {type: file, description: "The TADs to test"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/tads.tsv": {type: file, description: "Each TAD with its adjusted p-value and call"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
