// Where are the loops, and what lies at their anchors?
// CHANGES piles up and tests the loops of the samples that it scores. The others come here for that.

include { AGGREGATE } from '../../modules/aggregate'
include { ANCHORS } from '../../modules/anchors'
include { DIFFLOOP } from '../../modules/diffloop'
include { LOOPS as FIND_LOOPS } from '../../modules/loops'
include { step } from '../launch/steps'

// A group by another column, such as a donor, holds contacts that the conditions hold too.
def ofConditions(meta, maps) {
    def own = maps.findAll { map -> !(map.baseName in (meta.beside ?: [])) }
    return [meta, own, own.collect { map -> map.baseName }]
}

workflow LOOPS {
    take:
    groups      // [meta, the merged map of each condition]
    samples     // [meta, the map of each sample, the condition of each] to pile up, or nothing
    contrasts   // [meta, reference maps, target maps, table of tested TADs or []] to test, or nothing
    annotations // map: loops, genes and ctcf, each a path or []; peaks, a list of [name, path]
    run

    main:
    FIND_LOOPS(groups.map { meta, maps -> ofConditions(meta, maps) }, annotations.loops ?: [], step(run, 'loops'))
    loops = FIND_LOOPS.out.loops.map { _meta, path -> path }
    peaks = annotations.peaks ?: []
    annotated = loops.filter { annotations.genes || annotations.ctcf || peaks }.map { path -> [[id: 'loops', peaks: peaks.collect { entry -> entry[0] }], path] }
    ANCHORS(annotated, annotations.genes ?: [], peaks.collect { entry -> entry[1] }, annotations.ctcf ?: [], step(run, 'anchors'))
    AGGREGATE(samples.combine(loops), step(run, 'aggregate'))
    DIFFLOOP(contrasts.combine(loops), step(run, 'diffloop'))

    shared = FIND_LOOPS.out.loops.mix(ANCHORS.out.table, AGGREGATE.out.tables).map { _meta, paths -> ['loops', paths] }
    results = shared.mix(DIFFLOOP.out.table.map { meta, path -> ["differential/${meta.id}", path] })
    versions = FIND_LOOPS.out.versions.mix(ANCHORS.out.versions, AGGREGATE.out.versions, DIFFLOOP.out.versions)

    emit:
    loops // loops.bedpe
    results
    versions
}
