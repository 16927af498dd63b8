// Which TADs differ among three or more conditions, and which samples are alike?

include { CONSENSUS } from '../../modules/consensus'
include { DIFFTAD_ACROSS } from '../../modules/difftad_across'
include { DISTANCES } from '../../modules/distances'
include { step } from '../launch/steps'

workflow CONDITIONS {
    take:
    conditions // [meta, the map of each sample, the condition of each, the merged map of each condition]
    given_tads // path, or [] to test a consensus
    run

    main:
    CONSENSUS(conditions.filter { !given_tads }.map { meta, _maps, _labels, merged -> [meta, merged] }, step(run, 'consensus'))
    to_test = conditions.join(given_tads ? conditions.map { all -> [all[0], given_tads] } : CONSENSUS.out.tads)
    counted = to_test.filter { item -> item[0].holds_counts != false }
    DIFFTAD_ACROSS(counted.map { meta, maps, labels, _merged, tads -> [meta, maps, labels, tads] }, step(run, 'difftad_across'))
    DISTANCES(to_test.map { meta, maps, _labels, _merged, tads -> [meta, maps, tads] }, step(run, 'distances'))

    results = CONSENSUS.out.tads.mix(DIFFTAD_ACROSS.out.table, DISTANCES.out.table).map { meta, path -> ["differential/${meta.id}", path] }
    versions = CONSENSUS.out.versions.mix(DIFFTAD_ACROSS.out.versions, DISTANCES.out.versions)

    emit:
    results
    versions
}
