name: anchors
description: Find the promoters, peaks and CTCF sites at the anchors of loops
keywords: [hi-c, chromatin, anchors]
tools:
  - hicdelta:
      description: "See `hicdelta anchors --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `peaks`, a name for each file of peaks"}
    - loops: {type: file, description: "A list of loops"}
  - genes: {type: file, description: "Genes, or []"}
  - peaks: {type: file, description: "Files of peaks, or []"}
  - ctcf: {type: file, description: "CTCF sites with their strand, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "anchors.tsv": {type: file, description: "One row for each loop"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
