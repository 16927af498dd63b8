name: enrich
description: Relate changes to genes, expression, peaks and structural variants
keywords: [hi-c, chromatin, enrich]
tools:
  - hicdelta:
      description: "See `hicdelta enrich --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`; optionally `tables`, the kind of each table (tads, boundaries, loops, compartments or expression), and `peaks`, the name of each set"}
    - tables: {type: file, description: "The table of tested TADs, or the tables that `meta.tables` lists"}
  - genes: {type: file, description: "Genes as BED, GTF or GFF, or []"}
  - peaks: {type: file, description: "One or more files of peaks, or []"}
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
  all_genes:
    - - meta: {type: map, description: As given}
      - "${meta.id}/all_genes.tsv": {type: file, description: "Each gene with its features and their changes"}
  expression:
    - - meta: {type: map, description: As given}
      - "${meta.id}/expression.tsv": {type: file, description: "Whether genes move with their features"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
