name: diffcomp
description: Test each bin for a change of compartment
keywords: [hi-c, chromatin, diffcomp]
tools:
  - hicdelta:
      description: "See `hicdelta diffcomp --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally `resolutions.compartments`, the bin size; optionally `blocks`, a batch number for each map, references first. `contacts`, if given, sizes the request for resources"}
    - references: {type: file, description: "The maps of the reference, one a replicate"}
    - targets: {type: file, description: "The maps of the target, one a replicate"}
  - fasta: {type: file, description: "The genome, or a .bedGraph that is high in compartment A, or []"}
  - genes: {type: file, description: "Genes as BED, GTF or GFF, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  table:
    - - meta: {type: map, description: As given}
      - "${meta.id}/compartments.tsv": {type: file, description: "Each bin with its effect, p-value and switch"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
