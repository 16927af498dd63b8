name: adjust
description: Join the parts of a test, and correct once for multiple testing
keywords: [hi-c, chromatin, adjust]
tools:
  - hicdelta:
      description: "See `hicdelta adjust --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - parts: {type: file, description: "The outputs of difftad"}
  - chromsizes: {type: file, description: "The chromosomes to keep, in order"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "tested.tsv": {type: file, description: "Each TAD with its adjusted p-value and call"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
