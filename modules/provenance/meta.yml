name: provenance
description: Record the checksums of the inputs, and the versions of the libraries
keywords: [hi-c, chromatin, provenance]
tools:
  - hicdelta:
      description: "See `hicdelta provenance --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - inputs: {type: file, description: "Any files"}
    - listing: {type: file, description: "A JSON list of the names to give them"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  checksums:
    - - meta: {type: map, description: As given}
      - "checksums.tsv": {type: file, description: "Size and SHA-256 of each input"}
  libraries:
    - - meta: {type: map, description: As given}
      - "libraries.yml": {type: file, description: "Versions of Python and the libraries"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
