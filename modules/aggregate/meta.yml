name: aggregate
description: Pile up loops, or pairs of sites, for each condition
keywords: [hi-c, chromatin, aggregate]
tools:
  - hicdelta:
      description: "See `hicdelta aggregate --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "One map a sample"}
    - conditions: {type: list, description: "The condition of each map"}
    - features: {type: file, description: "Loops, or a BED of sites"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "{pileup,strength}.tsv": {type: file, description: "Each condition's mean map, and each library's score"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
