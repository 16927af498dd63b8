#!/usr/bin/env nextflow

include { codeDigest ; namedFiles ; optionalInput ; stageable ; userFile } from './subworkflows/launch/files'
include { stopOn ; writingProblems } from './subworkflows/launch/guards'
include { fileParameters ; helpText ; listParameters ; parameterProblems ; parameterWarnings ; toolOptions ; typedParameters } from './subworkflows/launch/parameters'
include { setupProblems } from './subworkflows/launch/setup'
include { claim ; DELIVER ; RESERVE } from './subworkflows/folder'
include { PLAN } from './subworkflows/plan'
include { INPUTS } from './subworkflows/inputs'
include { REPLICATES } from './subworkflows/replicates'
include { FEATURES } from './subworkflows/features'
include { REARRANGEMENTS } from './subworkflows/rearrangements'
include { CHANGES } from './subworkflows/changes'
include { MEANING } from './subworkflows/meaning'
include { STRUCTURE } from './subworkflows/structure'
include { POOL_CELLS } from './subworkflows/cells/pool'
include { CELLS } from './subworkflows/cells'
include { SUMMARY } from './subworkflows/summary'

// For a parameter that names several files.
def pathsAndNames(text) {
    def named = namedFiles(text)
    return [paths: named.collect { _name, path -> stageable(path) }, names: named.collect { name, _path -> name }]
}

def givenPaths(settings) {
    def single = fileParameters(null).collect { name -> userFile(settings[name]) }.findAll { path -> path != null }
    return single + listParameters().collectMany { name -> namedFiles(settings[name]).collect { _label, path -> path } }
}

workflow HICDELTA {
    take:
    settings

    main:
    outdir = userFile(settings.outdir)
    stopOn(writingProblems(outdir) { -> claim(outdir) })
    run = [code: codeDigest(), options: toolOptions(settings)]
    // Each parameter that names a file, with the file or [], and each that names several.
    single = (fileParameters(null) - ['input', 'cells']).collectEntries { name -> [name, optionalInput(settings[name])] }
    several = listParameters().collectEntries { name -> [name, pathsAndNames(settings[name])] }
    checked = fileParameters('check').findAll { name -> settings[name] }.collectEntries { name -> [name, [paths: [single[name]], names: ['']]] }

    pooled = settings.input ? null : POOL_CELLS(userFile(settings.cells), single.cell_maps, run)
    planned = PLAN(settings.input ? channel.value(userFile(settings.input)) : pooled.sheet, checked + several, run)
    named = (settings.input ? planned : pooled).sources.mix(channel.fromList(givenPaths(settings)))
    sources = named.unique().toSortedList { path -> path.toUriString() }.map { paths -> [paths: paths] }
    granted = RESERVE(planned.expected, sources, outdir, run)
    files = single + several + [chromsizes: planned.chromsizes, track: planned.track]
    inputs = INPUTS(planned.plans.combine(granted).map { plan, _granted -> plan }, files)

    // Whatever an analysis emits as `results` is published, and reaches the report.
    analyses = [planned, inputs]
    analyses << REPLICATES(inputs.study)
    analyses << FEATURES(inputs.study, files)
    analyses << REARRANGEMENTS(inputs.study, files)
    analyses << CHANGES(FEATURES.out.found, REARRANGEMENTS.out.junctions, files)
    analyses << MEANING(inputs.study, CHANGES.out.contrasts, FEATURES.out.results.mix(CHANGES.out.results), files)
    if (!settings.skip_structure) {
        analyses << STRUCTURE(inputs.study, CHANGES.out.contrasts)
    }
    if (!settings.input) {
        analyses << pooled << CELLS(pooled.cells, inputs.study, FEATURES.out.called, CHANGES.out.contrasts, files)
    }

    results = analyses.inject(channel.empty()) { all, analysis -> all.mix(analysis.results) }
    versions = analyses.inject(channel.empty()) { all, analysis -> all.mix(analysis.versions) }
    SUMMARY(inputs.study, results, sources, versions, settings)
    DELIVER(results.mix(SUMMARY.out.results), granted, sources, outdir, run)
    DELIVER.out.subscribe { page -> log.info("The report is ${page.toUriString()}") }
}

workflow {
    if (typedParameters(params).help) {
        log.info(helpText())
    }
    else {
        stopOn(parameterProblems(params) + setupProblems(args, typedParameters(params).registry))
        parameterWarnings(params).each { warning -> log.warn(warning) }
        HICDELTA(typedParameters(params))
    }
}
