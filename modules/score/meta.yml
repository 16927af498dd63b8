name: score
description: Score the features of one group of chromosomes in every sample
keywords: [hi-c, chromatin, score]
tools:
  - hicdelta:
      description: "See `hicdelta score --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`, and optionally the bin sizes `resolutions.tads`, `resolutions.loops` and `resolutions.compartments`, and `shards`, the number of groups. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "One map a sample"}
    - tads: {type: file, description: "The TADs to score, or []"}
    - boundaries: {type: file, description: "The boundaries to score, or []"}
    - shard: {type: string, description: "Which group of chromosomes, from 1"}
  - fasta: {type: file, description: "The genome, or a .bedGraph that is high in compartment A, or []"}
  - genes: {type: file, description: "Genes, which do so in its place, or []"}
  - loops: {type: file, description: "The loops to score and pile up, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  scores:
    - - meta: {type: map, description: As given}
      - "scores${shard}.zip": {type: file, description: "For the compare and gather modules"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
