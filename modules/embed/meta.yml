name: embed
description: Place single cells in two dimensions
keywords: [hi-c, chromatin, embed]
tools:
  - hicdelta:
      description: "See `hicdelta embed --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - maps: {type: file, description: "The cells' .scool files"}
    - table: {type: file, description: "The table of cells"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "embedding.tsv": {type: file, description: "Each cell's labels and place"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
