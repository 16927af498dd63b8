name: compartments
description: Find A and B compartments
keywords: [hi-c, chromatin, compartments]
tools:
  - hicdelta:
      description: "See `hicdelta compartments --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.compartments`, the bin size. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps. Tables name a map by its file's stem"}
  - fasta: {type: file, description: "The genome, or a .bedGraph that is high in compartment A, or []"}
  - genes: {type: file, description: "Genes as BED, GTF or GFF, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tracks:
    - - meta: {type: map, description: As given}
      - "*.compartments.bedGraph": {type: file, description: "The score of each bin, a file for each map"}
  tables:
    - - meta: {type: map, description: As given}
      - "*.tsv": {type: file, description: "Compartments by bin and chromosome, saddles and strengths"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
