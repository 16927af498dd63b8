// How do signal and peaks lie around boundaries and loop anchors?

include { SIGNAL } from '../../modules/signal'
include { placesOf } from '../launch/files'
include { step } from '../launch/steps'

// From each condition or contrast to its file, among the places that match.
def sitesIn(places, pattern) {
    return places.findAll { place, _path -> place ==~ pattern }.collectEntries { place, path -> [place.replaceFirst(pattern, '$1$2'), path] }.sort()
}

workflow PROFILES {
    take:
    found      // [folder, files]: the results of the other analyses
    plans      // the plan
    chromsizes // path
    tracks     // map: signal and peaks, each a list of paths, and `names`, with a list for each of them
    run

    main:
    places = found.reduce([:]) { all, item -> all + placesOf(item[0], item[1]) }
    given = plans.combine(places).filter { tracks.signal || tracks.peaks }.map { plan, files ->
        def boundaries = sitesIn(files, 'domains/(.*)\\.boundaries\\.tsv|differential/(.*)/boundaries\\.tsv')
        def loops = sitesIn(files, 'loops/(loops)\\.bedpe|differential/(.*)/loops\\.tsv')
        def names = tracks.names.subMap('signal', 'peaks') + [boundaries: boundaries.keySet().toList(), loops: loops.keySet().toList()]
        def resolution = (plan.resolutions.tads ?: plan.resolutions.compartments).intdiv(2)
        [[id: 'signal', resolution: resolution] + names, tracks.signal, tracks.peaks, boundaries.values().toList(), loops.values().toList()]
    }
    SIGNAL(given, chromsizes, step(run, 'signal'))

    results = SIGNAL.out.tables.map { _meta, paths -> ['signal', paths] }
    versions = SIGNAL.out.versions

    emit:
    results
    versions
}
