name: loops
description: Find one set of loops for all conditions
keywords: [hi-c, chromatin, loops]
tools:
  - hicdelta:
      description: "See `hicdelta loops --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "The maps to search"}
    - conditions: {type: list, description: "The condition of each map, or [] to search only their sum"}
  - given: {type: file, description: "A list of loops to convert in place of searching, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  loops:
    - - meta: {type: map, description: As given}
      - "loops.bedpe": {type: file, description: "One row for each loop"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
