// The record of the run, the report, and files for other programs.

include { PROVENANCE } from '../../modules/provenance'
include { REPORT } from '../../modules/report'
include { TRACKS } from '../../modules/tracks'
include { keptJson ; keptText ; placesOf ; stageable } from '../launch/files'
include { step } from '../launch/steps'

// Sorted, since tasks finish in any order and -resume compares inputs.
def laidOut(meta, results) {
    def places = results.collectEntries { folder, paths -> placesOf(folder, paths) }.sort()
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

workflow SUMMARY {
    take:
    found    // [folder, path or paths], from the other subworkflows
    groups   // [meta, the merged map of each condition]
    sources  // [each file that the user gave]
    versions
    settings // map: the parameters
    run

    main:
    listed = sources.map { paths ->
        [[id: 'inputs'], paths.collect { path -> stageable(path) }, keptJson(paths.collect { path -> path.toUriString() }, 'names.json')]
    }
    // Waits for a first map, so that bad input is not read in vain.
    PROVENANCE(listed.combine(found.first { item -> item[0] == 'maps' }).map { item -> item.take(3) }, step(run, 'provenance'))
    libraries = PROVENANCE.out.libraries.map { _meta, path -> path }
    record = versions.collect().combine(libraries).flatMap { files ->
        [keptText(versionsText(files), 'versions.yml'), keptText(distinctLines(files, 'jsonl'), 'settings.jsonl'), keptJson(settings, 'params.json')]
    }
    info = record.mix(PROVENANCE.out.checksums.map { _meta, path -> path }).map { path -> ['pipeline_info', path] }

    // Of the maps, which are large, the report reads only the conditions'.
    tables = found.filter { item -> item[0] != 'maps' }
    everything = tables.mix(info, groups.map { _meta, maps -> ['maps', maps] }).collect(flat: false).map { all -> [all] }
    // A run that is refused has no maps, so neither task starts while it ends.
    size = groups.map { meta, _maps -> meta.contacts }
    REPORT(everything.combine(size).map { all, contacts -> laidOut([id: 'report', contacts: contacts], all) }, [], step(run, 'report'))
    shown = tables.collect(flat: false).map { all -> [all] }
    TRACKS(shown.combine(size).map { all, _contacts -> laidOut([id: 'tracks'], all) }, step(run, 'tracks'))

    results = info.mix(
        REPORT.out.page.map { _meta, path -> ['', path] },
        TRACKS.out.tracks.map { _meta, paths -> ['tracks', paths] },
        TRACKS.out.multiqc.map { _meta, paths -> ['multiqc', paths] },
    )

    emit:
    results
}
