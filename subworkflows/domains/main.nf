// Where are the compartments and TADs?

include { COMPARTMENTS } from '../../modules/compartments'
include { TADS } from '../../modules/tads'
include { step } from '../launch/steps'

workflow DOMAINS {
    take:
    groups     // [meta, the merged map of each condition], for compartments
    each_group // [meta, merged map], for TADs
    fasta      // path or []
    genes      // path or []
    run

    main:
    COMPARTMENTS(groups, fasta, genes, step(run, 'compartments'))
    TADS(each_group, step(run, 'tads'))
    written = COMPARTMENTS.out.tracks.mix(COMPARTMENTS.out.tables, TADS.out.tads, TADS.out.boundaries, TADS.out.insulation)

    tads = TADS.out.tads
    results = written.map { _meta, paths -> ['domains', paths] }
    versions = COMPARTMENTS.out.versions.mix(TADS.out.versions)

    emit:
    tads
    results
    versions
}
