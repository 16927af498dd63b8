// Which TADs and boundaries changed between two conditions? Each contrast is tested alone, from its maps, as DiffDomain must be.

include { ADJUST } from '../../modules/adjust'
include { CONSENSUS } from '../../modules/consensus'
include { DIFFBOUNDARY } from '../../modules/diffboundary'
include { DIFFTAD } from '../../modules/difftad'
include { SUBTYPES } from '../../modules/subtypes'
include { step } from '../launch/steps'

def matchedTo(map, beds) {
    return beds.find { bed -> bed.name == map.baseName + '.matched.bed' }
}

workflow DIFFERENTIAL {
    take:
    contrasts  // [meta, reference maps, target maps, merged reference, merged target]
    given_tads // path, or [] to test the consensus
    chromsizes // path
    run

    main:
    merged = contrasts.map { meta, _references, _targets, reference, target -> [meta, [reference, target]] }
    CONSENSUS(merged, step(run, 'consensus'))
    to_test = given_tads ? contrasts.map { contrast -> [contrast[0], given_tads] } : CONSENSUS.out.tads
    shards = contrasts.join(to_test).flatMap { meta, references, targets, _reference, _target, tads ->
        (1..(meta.shards ?: 1)).collect { shard -> [meta, references, targets, tads, shard] }
    }
    DIFFTAD(shards, step(run, 'difftad'))
    ADJUST(DIFFTAD.out.part.groupTuple().map { meta, parts -> [meta, parts.toSorted { part -> part.name }] }, chromsizes, step(run, 'adjust'))
    sides = CONSENSUS.out.matched.join(merged).map { meta, beds, maps -> [meta] + maps.collect { map -> matchedTo(map, beds) } }
    SUBTYPES(ADJUST.out.table.join(sides), step(run, 'subtypes'))
    counted = contrasts.filter { contrast -> contrast[0].holds_counts != false }
    DIFFBOUNDARY(counted.map { contrast -> contrast.take(3) }.join(CONSENSUS.out.boundaries), step(run, 'diffboundary'))

    tables = SUBTYPES.out.table
    others = DIFFBOUNDARY.out.table
    results = tables.mix(others, SUBTYPES.out.bed, SUBTYPES.out.regions, CONSENSUS.out.tads, CONSENSUS.out.matched).map { meta, paths -> ["differential/${meta.id}", paths] }
    versions = CONSENSUS.out.versions.mix(DIFFTAD.out.versions, ADJUST.out.versions, SUBTYPES.out.versions, DIFFBOUNDARY.out.versions)

    emit:
    tables
    others
    results
    versions
}
