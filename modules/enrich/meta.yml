name: enrich
description: Relate changed TADs to genes, peaks and structural variants
keywords: [hi-c, chromatin, enrich]
tools:
  - hicdelta:
      description: "See `hicdelta enrich --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - table: {type: file, description: "The table of tested TADs, with subtypes"}
  - genes: {type: file, description: "Genes as BED, GTF or GFF, or []"}
  - peaks: {type: file, description: "Peaks as BED or narrowPeak, or []"}
  - svs: {type: file, description: "Structural variants as BED or BEDPE, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  genes:
    - - meta: {type: map, description: As given}
      - "${meta.id}/genes.tsv": {type: file, description: "The genes of changed TADs"}
  enrichment:
    - - meta: {type: map, description: As given}
      - "${meta.id}/enrichment.tsv": {type: file, description: "Each feature in changed against other TADs"}
  svs:
    - - meta: {type: map, description: As given}
      - "${meta.id}/svs.tsv": {type: file, description: "The structural variants of changed TADs"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
