name: sheet
description: List the files that a sample sheet names
keywords: [hi-c, chromatin, sheet]
tools:
  - hicdelta:
      description: "See `hicdelta sheet --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - sheet: {type: file, description: "The sample sheet"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  listing:
    - - meta: {type: map, description: As given}
      - "listing.json": {type: file, description: "The map of each row"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
