name: check
description: Check a sample sheet and all that it names, and plan the run. The stub does so too, since the plan shapes what follows
keywords: [hi-c, chromatin, check]
tools:
  - hicdelta:
      description: "See `hicdelta check --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`"}
    - sheet: {type: file, description: "The sample sheet"}
    - maps: {type: file, description: "Those files of the sheet that exist"}
    - names: {type: list, description: "For each, ROW.map or ROW.bins"}
  - - options: {type: list, description: "Options of the tool that name files, such as contrasts or genes, or []"}
    - files: {type: file, description: "The file of each"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  plan:
    - - meta: {type: map, description: As given}
      - "plan.json": {type: file, description: "Samples, groups, contrasts and bin sizes"}
  chromsizes:
    - - meta: {type: map, description: As given}
      - "chrom.sizes": {type: file, description: "The chromosomes that the run uses"}
  samples:
    - - meta: {type: map, description: As given}
      - "samples.tsv": {type: file, description: "The checked sheet"}
  genes:
    - - meta: {type: map, description: As given}
      - "genes.bed": {type: file, description: "The genes, if any were given"}
  orientation:
    - - meta: {type: map, description: As given}
      - "orientation.bedGraph": {type: file, description: "The signal that tells compartment A from B, if one does"}
  expected:
    - - meta: {type: map, description: As given}
      - "expected.txt": {type: file, description: "The places in the results folder that the run may write to"}
  problems:
    - - meta: {type: map, description: As given}
      - "problems.txt": {type: file, description: "What is wrong with the input, in place of the other outputs"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
