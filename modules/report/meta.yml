name: report
description: Write the report, and the files of `tracks` for other viewers
keywords: [hi-c, chromatin, report]
tools:
  - hicdelta:
      description: "See `hicdelta report --help`. `ext.args2` goes to tracks"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Has an `id`"}
    - results: {type: file, description: "A results folder, or outputs of the other modules"}
    - places: {type: list, description: "[] for a folder. Otherwise each file's path in a results folder"}
  - genes: {type: file, description: "Genes as BED, GTF or GFF, or [] for the run's own"}
output:
  page:
    - - meta: {type: map, description: As given}
      - "${prefix}.html": {type: file, description: "One page that needs no other file"}
  tracks:
    - - meta: {type: map, description: As given}
      - "${prefix}/tracks/*": {type: file, description: "For IGV, Juicebox and HiGlass"}
  multiqc:
    - - meta: {type: map, description: As given}
      - "${prefix}/multiqc/*": {type: file, description: "Custom content for MultiQC"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
