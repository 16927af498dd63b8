name: distances
description: Give the share of TADs that differ between every two samples
keywords: [hi-c, chromatin, distances]
tools:
  - hicdelta:
      description: "See `hicdelta distances --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
    - tads: {type: file, description: "The TADs to test"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/sample_distances.tsv": {type: file, description: "One row a pair"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
