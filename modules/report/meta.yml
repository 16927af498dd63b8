name: report
description: Write the report
keywords: [hi-c, chromatin, report]
tools:
  - hicdelta:
      description: "See `hicdelta report --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`. `contacts`, if given, sizes the request for resources"}
    - results: {type: file, description: "Outputs of the other modules"}
    - places: {type: list, description: "For each, its path in the results folder"}
  - genes: {type: file, description: "Genes as BED, GTF or GFF, or [] for pipeline_info/genes.bed among the results"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  page:
    - - meta: {type: map, description: As given}
      - "report.html": {type: file, description: "One page that needs no other file"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
