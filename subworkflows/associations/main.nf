// What goes with the changes: switches of compartment, average maps, genes, peaks and structural variants.

include { DIFFCOMP } from '../../modules/diffcomp'
include { ENRICH } from '../../modules/enrich'
include { PILEUP } from '../../modules/pileup'
include { step } from '../launch/steps'

workflow ASSOCIATIONS {
    take:
    replicates  // [meta, reference maps, target maps]
    changes     // [meta, table of tested TADs, merged reference, merged target]
    annotations // map: fasta, genes, peaks and svs, each a path or []
    run

    main:
    DIFFCOMP(replicates, annotations.fasta, annotations.genes, step(run, 'diffcomp'))
    PILEUP(changes, annotations.svs, step(run, 'pileup'))
    annotated = changes.filter { annotations.genes || annotations.peaks || annotations.svs }
    ENRICH(annotated.map { meta, table, _reference, _target -> [meta, table] }, annotations.genes, annotations.peaks, annotations.svs, step(run, 'enrich'))
    written = DIFFCOMP.out.table.mix(PILEUP.out.table, ENRICH.out.genes, ENRICH.out.enrichment, ENRICH.out.svs)

    results = written.map { meta, path -> ["differential/${meta.id}", path] }
    versions = DIFFCOMP.out.versions.mix(PILEUP.out.versions, ENRICH.out.versions)

    emit:
    results
    versions
}
