name: scc
description: Correlate every pair of samples, stratum by stratum
keywords: [hi-c, chromatin, scc]
tools:
  - hicdelta:
      description: "See `hicdelta scc --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
    - conditions: {type: list, description: "The condition of each map, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "*.tsv": {type: file, description: "scc.tsv, scc_by_chromosome.tsv and agreement.tsv"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
