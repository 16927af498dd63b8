// Someone else's pipeline, with copies of single modules in its modules/.

include { COMPARE } from './modules/compare'
include { PREPARE } from './modules/prepare'
include { SCORE } from './modules/score'
include { TADS } from './modules/tads'

workflow {
    PREPARE(channel.fromPath(params.maps).map { path -> [[id: path.baseName], path, []] }, [], [])
    TADS(PREPARE.out.map.filter { meta, _map -> meta.id == 'control_1' })
    maps = PREPARE.out.map.map { _meta, path -> path }.toSortedList { path -> path.name }.map { paths -> [[id: 'all'], paths] }
    SCORE(maps.combine(TADS.out.tads).map { meta, paths, _control, tads -> [meta, paths, tads, [], [], []] }, [], [], [])
    COMPARE(SCORE.out.scores.map { _meta, scores -> [[id: 'treatment'], scores, ['control_1'], ['treated_1'], [], [], []] })
}
