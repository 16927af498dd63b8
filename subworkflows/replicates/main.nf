// Do my replicates agree?

include { AGREEMENT } from '../../modules/agreement'
include { followedBy ; inFolder ; metaOf } from '../launch/wiring'

workflow REPLICATES {
    take:
    study // one record: id; maps, one a sample; and the conditions of those

    main:
    samples = study.map { all ->
        def later = [metaOf('stationary', all, [resolution: all.bin_sizes?.structure]), metaOf('scc', all, [resolution: all.bin_sizes?.scc])]
        [followedBy(metaOf('quality', all, [:]), later), all.maps, all.conditions]
    }
    AGREEMENT(samples)

    results = inFolder('replicates', AGREEMENT.out.tables)
    versions = AGREEMENT.out.versions

    emit:
    results
    versions
}
