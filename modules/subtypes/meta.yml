name: subtypes
description: Say how each called TAD changed
keywords: [hi-c, chromatin, subtypes]
tools:
  - hicdelta:
      description: "See `hicdelta subtypes --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - tested: {type: file, description: "The output of adjust"}
    - reference_tads: {type: file, description: "The TADs of the reference"}
    - target_tads: {type: file, description: "The TADs of the target"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/tads.tsv": {type: file, description: "The tested TADs, with subtype and direction"}
  bed:
    - - meta: {type: map, description: As given}
      - "${meta.id}/changed.bed": {type: file, description: "The called TADs"}
  regions:
    - - meta: {type: map, description: As given}
      - "${meta.id}/regions.tsv": {type: file, description: "The stretches that the called TADs make up"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
