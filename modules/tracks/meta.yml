name: tracks
description: Write tracks for genome browsers, and tables for MultiQC
keywords: [hi-c, chromatin, tracks]
tools:
  - hicdelta:
      description: "See `hicdelta tracks --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - results: {type: file, description: "Outputs of the other modules"}
    - places: {type: list, description: "For each, its path in the results folder"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tracks:
    - - meta: {type: map, description: As given}
      - "tracks/*": {type: file, description: "An IGV session and BEDPE files"}
  multiqc:
    - - meta: {type: map, description: As given}
      - "multiqc/*": {type: file, description: "Custom content for MultiQC"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
