// What do the changes go with? Genes and their expression, signal, peaks and structural variants.

include { ENRICH } from '../../modules/enrich'
include { SIGNAL } from '../../modules/signal'
include { placesOf } from '../launch/files'
include { step } from '../launch/steps'

// From each condition or contrast to its file, among the places that match.
def sitesIn(places, pattern) {
    def matching = places.findAll { place, _path -> place ==~ pattern && !place.contains('/all_conditions/') }
    return matching.collectEntries { place, path -> [place.replaceFirst(pattern, '$1$2'), path] }.sort()
}

// From each kind of table that a contrast has to its file.
def tablesOf(id, places, plan, expression) {
    def tables = ['tads', 'boundaries', 'loops', 'compartments'].collectEntries { kind -> [kind, places["differential/${id}/${kind}.tsv".toString()]] }
    tables.expression = plan.expression.containsKey(id) ? expression[plan.expression[id]] : null
    return tables.findAll { _kind, path -> path != null }
}

workflow MEANING {
    take:
    found       // [folder, files]: the `results` of the analyses that find and test features
    plans       // the plan
    chromsizes  // path
    annotations // map: genes and svs, each a path or []; signal, peaks and expression, each a list of [name, path]
    run

    main:
    paths = annotations.subMap('signal', 'peaks', 'expression').collectEntries { kind, named -> [kind, named.collect { entry -> entry[1] }] }
    names = annotations.subMap('signal', 'peaks').collectEntries { kind, named -> [kind, named.collect { entry -> entry[0] }] }
    all = plans.combine(found.reduce([:]) { places, item -> places + placesOf(item[0], item[1]) })

    contrasts = all.filter { annotations.genes || annotations.peaks || annotations.svs }.flatMap { plan, places ->
        plan.contrasts.collect { contrast ->
            def tables = tablesOf(contrast.id, places, plan, paths.expression)
            [[id: contrast.id, tables: tables.keySet().toList(), peaks: names.peaks], tables.values().toList()]
        }
    }
    ENRICH(contrasts, annotations.genes, paths.peaks, annotations.svs, step(run, 'enrich'))

    sites = all.filter { annotations.signal || annotations.peaks }.map { plan, places ->
        def boundaries = sitesIn(places, 'domains/(.*)\\.boundaries\\.tsv|differential/(.*)/boundaries\\.tsv')
        def loops = sitesIn(places, 'loops/(loops)\\.bedpe|differential/(.*)/loops\\.tsv')
        def resolution = (plan.resolutions.tads ?: plan.resolutions.compartments).intdiv(2)
        def meta = [id: 'signal', resolution: resolution, boundaries: boundaries.keySet().toList(), loops: loops.keySet().toList()]
        [meta + names, paths.signal, paths.peaks, boundaries.values().toList(), loops.values().toList()]
    }
    SIGNAL(sites, chromsizes, step(run, 'signal'))

    written = ENRICH.out.genes.mix(ENRICH.out.all_genes, ENRICH.out.expression, ENRICH.out.enrichment, ENRICH.out.svs)
    results = written.map { meta, path -> ["differential/${meta.id}", path] }.mix(SIGNAL.out.tables.map { _meta, tables -> ['signal', tables] })
    versions = ENRICH.out.versions.mix(SIGNAL.out.versions)

    emit:
    results
    versions
}
