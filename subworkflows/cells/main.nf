// Do the labels hold, are there enough cells, and which TADs vary from cell to cell?

include { CELLPAIRS } from '../../modules/cellpairs'
include { EMBED } from '../../modules/embed'
include { SAMPLING } from '../../modules/sampling'
include { VARIABILITY } from '../../modules/variability'
include { step } from '../launch/steps'

// From the id of each group that is a cell type to its name. A contrast may also compare donors.
def cellTypes(plan) {
    return plan.groups.findAll { group -> group.variable == 'condition' }.collectEntries { group -> [group.id, group.name] }
}

workflow CELLS {
    take:
    cells      // [.scool files, table of cells]
    plans      // the plan of their pseudo-bulk maps
    group_tads // [meta, BED] for each group
    tested     // [meta, table of TADs] for each contrast
    given_tads // path, or [] to take each type's own
    run

    main:
    EMBED(cells.map { maps, table -> [[id: 'cells'], maps, table] }, step(run, 'embed'))

    known = plans.map { plan -> [cellTypes(plan)] }.combine(cells)
    populations = group_tads.combine(known).filter { meta, _tads, types, _maps, _table -> types.containsKey(meta.id) }
    VARIABILITY(populations.map { meta, tads, types, maps, table -> [meta + [type: types[meta.id]], maps, table, given_tads ?: tads] }, step(run, 'variability'))

    contrasts = tested
        .combine(known)
        .filter { meta, _tads, types, _maps, _table -> types.containsKey(meta.reference) }
        .map { meta, tads, types, maps, table -> [meta + [types: [types[meta.reference], types[meta.target]]], maps, table, tads] }
    SAMPLING(contrasts, step(run, 'sampling'))
    CELLPAIRS(contrasts, step(run, 'cellpairs'))

    by_contrast = SAMPLING.out.table.mix(CELLPAIRS.out.tables).map { meta, paths -> ["cells/${meta.id}", paths] }
    results = VARIABILITY.out.table.mix(EMBED.out.table).map { _meta, path -> ['cells', path] }.mix(by_contrast)
    versions = VARIABILITY.out.versions.mix(SAMPLING.out.versions, CELLPAIRS.out.versions, EMBED.out.versions)

    emit:
    results
    versions
}
