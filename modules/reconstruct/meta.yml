name: reconstruct
description: Model each chromosome in 3D from the replicates of one condition
keywords: [hi-c, chromatin, reconstruct]
tools:
  - hicdelta:
      description: "See `hicdelta reconstruct --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.structure`, the bin size. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  models:
    - - meta: {type: map, description: As given}
      - "*.cif": {type: file, description: "A model for each chromosome that has one"}
  tables:
    - - meta: {type: map, description: As given}
      - "*.tsv": {type: file, description: "Coordinates, and scores on held-out contacts"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
