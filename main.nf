#!/usr/bin/env nextflow

include { codeDigest ; optionalInput ; userFile } from './subworkflows/launch/files'
include { stopOn } from './subworkflows/launch/guards'
include { fileParameters ; helpText ; parameterProblems ; toolOptions ; typedParameters } from './subworkflows/launch/parameters'
include { setupProblems } from './subworkflows/launch/setup'
include { claim ; DELIVER ; RESERVE } from './subworkflows/folder'
include { PLAN } from './subworkflows/plan'
include { INPUTS } from './subworkflows/inputs'
include { REPLICATES } from './subworkflows/replicates'
include { DOMAINS } from './subworkflows/domains'
include { DIFFERENTIAL } from './subworkflows/differential'
include { ASSOCIATIONS } from './subworkflows/associations'
include { CONDITIONS } from './subworkflows/conditions'
include { STRUCTURE } from './subworkflows/structure'
include { POOL_CELLS } from './subworkflows/cells/pool'
include { CELLS } from './subworkflows/cells'
include { SUMMARY } from './subworkflows/summary'

// The plan has no bin size for TADs where the maps are too coarse for them.
def fineEnough(items) {
    return items.filter { item -> item[0].resolutions.tads != null }
}

workflow HICDELTA {
    take:
    settings

    main:
    outdir = userFile(settings.outdir)
    claim(outdir)
    run = [code: codeDigest(), options: toolOptions(settings)]
    given = fileParameters(null).collect { name -> userFile(settings[name]) }.findAll { path -> path != null }
    // Each parameter that names a file, with the file or [].
    files = (fileParameters(null) - ['input', 'cells']).collectEntries { name -> [name, optionalInput(settings[name])] }

    pooled = settings.input ? null : POOL_CELLS(userFile(settings.cells), files.cell_maps, run)
    sheet = settings.input ? channel.value(userFile(settings.input)) : pooled.sheet
    planned = PLAN(sheet, files.subMap(fileParameters('check').findAll { name -> settings[name] }), run)
    sources = (settings.input ? planned : pooled).sources.mix(channel.fromList(given)).unique().toSortedList { path -> path.toUriString() }
    granted = RESERVE(planned.expected, sources, outdir, run)
    plans = planned.plans.combine(granted).map { plan, _granted -> plan }
    inputs = INPUTS(plans, planned.rows, planned.chromsizes, run)

    // Whatever an analysis emits as `results` is published, and reaches the report.
    analyses = [planned, inputs]
    analyses << REPLICATES(inputs.samples, run)
    analyses << DOMAINS(inputs.groups, fineEnough(inputs.each_group), files.fasta, files.genes, run)
    analyses << DIFFERENTIAL(fineEnough(inputs.contrasts), files.tads, planned.chromsizes, run)
    analyses << CONDITIONS(fineEnough(inputs.conditions), files.tads, run)
    changes = DIFFERENTIAL.out.tables.join(inputs.contrasts).map { meta, table, _references, _targets, reference, target -> [meta, table, reference, target] }
    analyses << ASSOCIATIONS(inputs.contrasts.map { contrast -> contrast.take(3) }, changes, files, run)
    if (!settings.skip_structure) {
        analyses << STRUCTURE(inputs.replicates, inputs.groups, changes, run)
    }
    if (!settings.input) {
        analyses << pooled << CELLS(pooled.cells, plans, DOMAINS.out.tads, DIFFERENTIAL.out.tables, files.tads, run)
    }

    results = analyses.inject(channel.empty()) { all, analysis -> all.mix(analysis.results) }
    versions = analyses.inject(channel.empty()) { all, analysis -> all.mix(analysis.versions) }
    SUMMARY(results, inputs.groups, sources, versions, settings, files.genes, run)
    DELIVER(results.mix(SUMMARY.out.results), granted, sources, outdir, run)
    DELIVER.out.subscribe { page -> log.info("The report is ${page.toUriString()}") }
}

workflow {
    if (typedParameters(params).help) {
        log.info(helpText())
    }
    else {
        stopOn(parameterProblems(params) + setupProblems(args))
        HICDELTA(typedParameters(params))
    }
}
