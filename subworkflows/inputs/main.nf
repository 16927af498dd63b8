// From the plan to prepared maps, arranged as the analyses take them.

include { PREPARE ; PREPARE as MERGE } from '../../modules/prepare'
include { stageable } from '../launch/files'
include { step } from '../launch/steps'
include { filesOf ; sourceOf } from '../plan/sheet'
include { allConditions ; allGroups ; allSamples ; contrastOf ; metaOf ; replicatesOf } from './plan'

workflow INPUTS {
    take:
    plans      // the plan
    rows       // [the files of each row of the sheet]
    chromsizes // path
    run

    main:
    raw = plans.combine(rows).flatMap { plan, all ->
        plan.samples.collect { sample ->
            // Parts are numbered within their sample, so that -resume does not mind where its rows stand.
            def own = all.findAll { row -> row.number == sample.row || row.number in sample.further_rows }
            def parts = own.withIndex().collect { row, index -> row + [number: index + 1] }
            def files = filesOf(parts)
            def meta = metaOf(plan, sample.id, [sample.id]) + [names: files.keySet().toList(), sources: parts.collect { part -> sourceOf(part) }]
            [meta, files.values().collect { path -> stageable(path) }, []]
        }
    }
    PREPARE(raw, chromsizes, step(run, 'prepare'))
    prepared = plans.combine(PREPARE.out.map.reduce([:]) { maps, item -> maps + [(item[0].id): item[1]] })
    replicates = prepared.flatMap { plan, maps -> plan.groups.collect { group -> replicatesOf(plan, group, maps) } }

    // A group that bears the id of its only sample shares that sample's map.
    MERGE(replicates.filter { meta, maps -> maps[0].baseName != meta.id }.map { meta, maps -> [meta, maps, []] }, chromsizes, step(run, 'prepare'))
    merged = plans.combine(PREPARE.out.map.mix(MERGE.out.map).reduce([:]) { maps, item -> maps + [(item[0].id): item[1]] })

    samples = prepared.map { plan, maps -> allSamples(plan, maps) }
    groups = merged.map { plan, maps -> allGroups(plan, maps) }
    each_group = merged.flatMap { plan, maps -> plan.groups.collect { group -> [metaOf(plan, group.id, group.samples), maps[group.id]] } }
    contrasts = merged.flatMap { plan, maps -> plan.contrasts.collect { contrast -> contrastOf(plan, contrast, maps) } }
    conditions = merged.flatMap { plan, maps -> allConditions(plan, maps) }
    results = PREPARE.out.map.mix(MERGE.out.map).map { _meta, path -> ['maps', path] }
    versions = PREPARE.out.versions.mix(MERGE.out.versions)

    emit:
    samples
    replicates
    groups
    each_group
    contrasts
    conditions
    results
    versions
}
