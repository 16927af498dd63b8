// The record of the run, the report, and files for other programs.

include { PROVENANCE } from '../../modules/provenance'
include { REPORT } from '../../modules/report'
include { keptJson ; keptText ; stageable } from '../launch/files'
include { atPlace ; followedBy ; inFolder ; metaOf ; together } from '../launch/wiring'

def laidOut(study, places) {
    def meta = followedBy(metaOf('report', study + [id: 'report'], [aliases: null]), [metaOf('tracks', study, [aliases: null])])
    return [meta, places.values().toList(), places.keySet().toList()]
}

def versionsText(files) {
    def own = "Workflow: {hicdelta: '${workflow.manifest.version}', Nextflow: '${workflow.nextflow.version}'}\n".toString()
    return own + distinctLines(files, 'yml')
}

// Tasks of one process mostly say the same.
def distinctLines(files, extension) {
    def lines = files.findAll { path -> path.extension == extension }.collectMany { path -> path.readLines() }
    return lines.unique().sort().collect { line -> line + '\n' }.join('')
}

// Of the maps, which are large, only the groups' are drawn.
def withoutSamplesMaps(study, places) {
    def drawn = study.groups.collect { group -> group.merged }
    return places.findAll { place, path -> !place.startsWith('maps/') || path in drawn }
}

workflow SUMMARY {
    take:
    study    // from INPUTS. A run that is refused has none, so no task starts here while it ends
    found    // the results of the other subworkflows
    sources  // one record: paths, of each file that the user gave
    versions
    settings // map: the parameters

    main:
    listed = study.combine(sources).map { all, given ->
        def names = keptJson(given.paths.collect { path -> path.toUriString() }, 'names.json')
        [metaOf('provenance', [id: 'inputs', run: all.run], [aliases: null]), given.paths.collect { path -> stageable(path) }, names]
    }
    PROVENANCE(listed)
    record = versions.collect().combine(PROVENANCE.out.libraries.map { _meta, path -> path }).map { files ->
        def kept = [keptText(versionsText(files), 'versions.yml'), keptText(distinctLines(files, 'jsonl'), 'settings.jsonl'), keptJson(settings, 'params.json')]
        kept.collectEntries { path -> ['pipeline_info/' + path.name, path] }
    }
    info = record.mix(inFolder('pipeline_info', PROVENANCE.out.checksums))

    REPORT(study.combine(together(found.mix(info))).map { all, places -> laidOut(all, withoutSamplesMaps(all, places)) }, [])

    results = info.mix(atPlace('report.html', REPORT.out.page), inFolder('tracks', REPORT.out.tracks), inFolder('multiqc', REPORT.out.multiqc))

    emit:
    results
}
