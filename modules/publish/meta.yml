name: publish
description: Decide how new results may take their place in the results folder. The stub does so too
keywords: [hi-c, chromatin, publish]
tools:
  - hicdelta:
      description: "See `hicdelta publish --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - survey: {type: file, description: "The names of the new results, and what the folder holds"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  orders:
    - - meta: {type: map, description: As given}
      - "orders.json": {type: file, description: "The files to replace and to set aside, or the reasons to stop"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
