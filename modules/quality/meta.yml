name: quality
description: Measure depth, cis share and distance decay, and place the samples by PCA
keywords: [hi-c, chromatin, quality]
tools:
  - hicdelta:
      description: "See `hicdelta quality --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "*.tsv": {type: file, description: "quality.tsv, decay.tsv and pca.tsv"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
