// From single cells to pseudo-bulk maps and their sample sheet, which the bulk analyses take as any other.

include { CELLSHEET } from '../../modules/cellsheet'
include { CELLPACK } from '../../modules/cellpack'
include { PSEUDOBULK } from '../../modules/pseudobulk'
include { filesOf ; locate } from '../plan/sheet'
include { readJson ; stageable } from '../launch/files'
include { messageIn ; stopOn } from '../launch/guards'
include { step } from '../launch/steps'

def inParts(table, rows) {
    def parts = rows.groupBy { row -> row.part }
    return parts.collect { part, members ->
        def paths = filesOf(members)
        def meta = [id: "cells${part}".toString(), part: part, parts: parts.size()]
        [meta, stageable(table), paths.values().collect { path -> stageable(path) }, paths.keySet().toList()]
    }
}

workflow POOL_CELLS {
    take:
    table  // path as the user named it, or null
    scool  // path, or [] where the table names a file for each cell
    run

    main:
    CELLSHEET(scool ? channel.empty() : channel.of([[id: 'cells'], stageable(table)]), step(run, 'cellsheet'))
    rows = CELLSHEET.out.listing.map { _meta, listing -> [readJson(listing).collect { row -> locate(table, row) + [part: row.part] }] }
    parts = rows.flatMap { all -> inParts(table, all[0]) }
    CELLPACK(parts, step(run, 'cellpack'))
    faults = CELLSHEET.out.problems.mix(CELLPACK.out.problems).toSortedList { item -> item[0].part }
    packed = CELLPACK.out.maps.toSortedList { item -> item[0].part }.map { all -> [all.collect { item -> item[1] }] }
    maps = packed.combine(faults.map { all -> [all] }).map { paths, all ->
        stopOn(all.collect { item -> messageIn(item[1]) })
        [scool ? [scool] : paths]
    }

    // A stored contact takes about two bytes.
    PSEUDOBULK(maps.map { item -> [[id: 'cells', contacts: item[0].sum { path -> path.size() }.intdiv(2)], item[0], table ? stageable(table) : []] }, step(run, 'pseudobulk'))
    PSEUDOBULK.out.problems.map { _meta, problems -> stopOn([messageIn(problems)]) }

    sheet = PSEUDOBULK.out.sheet.map { _meta, path -> path }.first()
    cells = maps.combine(PSEUDOBULK.out.cells).map { paths, _meta, kept -> [paths, kept] }
    sources = rows.flatMap { all -> filesOf(all[0]).values() }
    results = PSEUDOBULK.out.cells.map { _meta, path -> ['cells', path] }
    versions = CELLSHEET.out.versions.mix(CELLPACK.out.versions, PSEUDOBULK.out.versions)

    emit:
    sheet
    cells
    sources
    results
    versions
}
