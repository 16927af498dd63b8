// What does it look like in 3D, and is the model any good?

include { RECONSTRUCT } from '../../modules/reconstruct'
include { STATIONARY as GROUP_STATIONARY } from '../../modules/stationary'
include { SUPERPOSE } from '../../modules/superpose'
include { step } from '../launch/steps'

workflow STRUCTURE {
    take:
    replicates // [meta, the maps of one condition]
    groups     // [meta, the merged map of each condition]
    changes    // [meta, table of tested TADs, merged reference, merged target]
    run

    main:
    RECONSTRUCT(replicates, step(run, 'reconstruct'))
    GROUP_STATIONARY(groups, step(run, 'stationary'))
    SUPERPOSE(changes, step(run, 'superpose'))
    written = RECONSTRUCT.out.models.mix(RECONSTRUCT.out.tables, GROUP_STATIONARY.out.tables).map { _meta, paths -> ['structure', paths] }
    superposed = SUPERPOSE.out.table.map { meta, path -> ["differential/${meta.id}", path] }
    models = SUPERPOSE.out.models.map { meta, paths -> ["differential/${meta.id}/models", paths] }

    results = written.mix(superposed, models)
    versions = RECONSTRUCT.out.versions.mix(GROUP_STATIONARY.out.versions, SUPERPOSE.out.versions)

    emit:
    results
    versions
}
