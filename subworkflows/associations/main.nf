// What goes with changed TADs: switches of compartment, and average maps.

include { DIFFCOMP } from '../../modules/diffcomp'
include { PILEUP } from '../../modules/pileup'
include { step } from '../launch/steps'

workflow ASSOCIATIONS {
    take:
    replicates  // [meta, reference maps, target maps]
    changes     // [meta, table of tested TADs, merged reference, merged target]
    annotations // map: fasta, genes and svs, each a path or []
    run

    main:
    DIFFCOMP(replicates, annotations.fasta, annotations.genes, step(run, 'diffcomp'))
    PILEUP(changes, annotations.svs, step(run, 'pileup'))
    written = DIFFCOMP.out.table.mix(PILEUP.out.table)

    results = written.map { meta, path -> ["differential/${meta.id}", path] }
    versions = DIFFCOMP.out.versions.mix(PILEUP.out.versions)

    emit:
    results
    versions
}
