// Do my replicates agree?

include { QUALITY } from '../../modules/quality'
include { SCC } from '../../modules/scc'
include { STATIONARY } from '../../modules/stationary'
include { step } from '../launch/steps'

workflow REPLICATES {
    take:
    samples // [meta, the map of each sample, the condition of each]
    run

    main:
    all_maps = samples.map { meta, maps, _conditions -> [meta, maps] }
    SCC(samples.filter { _meta, maps, _conditions -> maps.size() > 1 }, step(run, 'scc'))
    QUALITY(all_maps, step(run, 'quality'))
    STATIONARY(all_maps, step(run, 'stationary'))

    results = SCC.out.tables.mix(QUALITY.out.tables, STATIONARY.out.tables).map { _meta, paths -> ['replicates', paths] }
    versions = SCC.out.versions.mix(QUALITY.out.versions, STATIONARY.out.versions)

    emit:
    results
    versions
}
