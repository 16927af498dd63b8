// Someone else's pipeline, with copies of single modules in its modules/.

include { COMPARE } from './modules/compare'
include { PREPARE } from './modules/prepare'
include { QUALITY } from './modules/quality'
include { SCC } from './modules/scc'
include { SCORE } from './modules/score'
include { SUBTYPES } from './modules/subtypes'
include { TADS } from './modules/tads'
include { TRACKS } from './modules/tracks'

workflow {
    PREPARE(channel.fromPath(params.maps).map { path -> [[id: path.baseName], path, []] }, [], [])
    TADS(PREPARE.out.map.filter { meta, _map -> meta.id == 'control_1' })
    maps = PREPARE.out.map.map { _meta, path -> path }.toSortedList { path -> path.name }.map { paths -> [[id: 'all'], paths] }
    QUALITY(maps)
    SCC(maps.map { meta, paths -> [meta, paths, []] })
    SCORE(maps.combine(TADS.out.tads).map { meta, paths, _control, tads -> [meta, paths, tads, [], [], []] }, [], [], [])
    COMPARE(SCORE.out.scores.map { _meta, scores -> [[id: 'treatment'], scores, ['control_1'], ['treated_1'], [], [], []] })
    tested = COMPARE.out.tables.map { _meta, tables -> [tables].flatten().find { path -> path.name == 'tads.tsv' } }
    SUBTYPES(tested.combine(TADS.out.tads).map { table, _control, tads -> [[id: 'typed'], table, tads, tads] })
    TRACKS([[id: 'earlier'], file("${projectDir}/results"), []])
}
