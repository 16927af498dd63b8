name: superpose
description: Model the most changed TADs in 3D in both conditions
keywords: [hi-c, chromatin, superpose]
tools:
  - hicdelta:
      description: "See `hicdelta superpose --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.tads`, the bin size. `contacts`, if given, sizes the request for resources"}
    - table: {type: file, description: "The table of tested TADs, with subtypes"}
    - reference: {type: file, description: "The merged map of the reference"}
    - target: {type: file, description: "The merged map of the target"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  models:
    - - meta: {type: map, description: As given}
      - "${meta.id}/models/*": {type: file, description: "The models, as mmCIF"}
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/models.tsv": {type: file, description: "One row a TAD"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
