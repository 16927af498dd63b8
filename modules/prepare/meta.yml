name: prepare
description: Coarsen, mask and balance a copy of a map; merge several into one
keywords: [hi-c, chromatin, prepare]
tools:
  - hicdelta:
      description: "See `hicdelta prepare --help`"
      licence: [MIT]
input:
  - - meta: {type: map, description: "Keys: `id`; optionally `resolutions`, a map whose values are bin sizes, and `detail`, what follows `::` in the name of a single map. For several such maps, `names` links each file in the folder `staged`, and `sources` lists the tool's arguments. `contacts`, if given, sizes the request for resources"}
    - maps: {type: file, description: "Contact maps in any format"}
    - bins: {type: file, description: "The BED of a single HiC-Pro matrix, or []"}
  - chromsizes: {type: file, description: "The chromosomes to keep, in order, or []"}
  - step: {type: map, description: "`args`, the tool's options, and `code`, a digest of the tools. Or any text that changes with them, so that -resume notices"}
output:
  map:
    - - meta: {type: map, description: As given}
      - "${meta.id}.mcool": {type: file, description: "Counts and weights at each bin size"}
  versions:
    - versions.yml: {type: file, description: The version of the tool}
