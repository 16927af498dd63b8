name: stationary
description: Give the stationary distribution of each map
keywords: [hi-c, chromatin, stationary]
tools:
  - hicdelta:
      description: "See `hicdelta stationary --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.structure`, the bin size. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "*.tsv": {type: file, description: "stationary.tsv and stationary_correlation.tsv"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
