name: signal
description: Average signal and peaks around boundaries and loop anchors, and bin them for figures
keywords: [hi-c, chromatin, signal]
tools:
  - hicdelta:
      description: "See `hicdelta signal --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`; optionally `resolution`, and `signal`, `peaks`, `boundaries` and `loops`, the names of those files"}
    - signal: {type: file, description: "bigWig or bedGraph files, or []"}
    - peaks: {type: file, description: "Files of peaks, or []"}
    - boundaries: {type: file, description: "Boundaries of maps or contrasts, or []"}
    - loops: {type: file, description: "Loops of maps or contrasts, or []"}
  - chromsizes: {type: file, description: "The chromosomes to bin"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  tables:
    - - meta: {type: map, description: As given}
      - "*.tsv": {type: file, description: "profiles.tsv and tracks.tsv"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
