// From the sample sheet to the plan of the run.

include { SHEET } from '../../modules/sheet'
include { CHECK } from '../../modules/check'
include { quoted } from '../../modules/shell'
include { keptText ; readJson ; stageable } from '../launch/files'
include { messageIn ; stopOn } from '../launch/guards'
include { step } from '../launch/steps'
include { filesOf ; locate } from './sheet'

workflow PLAN {
    take:
    sheet // value channel: the path as the user named it
    files // map: from options of `hicdelta check`, such as genes, to their files, each as [name, path]
    run

    main:
    SHEET(sheet.map { path -> [[id: 'sheet'], stageable(path)] }, step(run, 'sheet'))
    rows = SHEET.out.listing.combine(sheet).map { _meta, listing, path -> [readJson(listing).collect { row -> locate(path, row) }] }
    found = rows.map { all -> filesOf(all[0]) }
    listed = found.combine(sheet).map { paths, origin ->
        [[id: 'sheet'], stageable(origin), paths.values().collect { path -> stageable(path) }, paths.keySet().toList()]
    }
    given = files.collectMany { option, named -> named.collect { name, path -> [[option.replace('_', '-'), name], path] } }
    CHECK(listed, [given.collect { entry -> entry[0] }, given.collect { entry -> entry[1] }], step(run, 'check'))
    CHECK.out.problems.map { _meta, problems -> stopOn([messageIn(problems)]) }

    plans = CHECK.out.plan.map { _meta, path -> readJson(path) }
    for_all = plans.map { plan -> plan.aliases ? "--aliases=${quoted(plan.aliases)}".toString() : '' }.first()
    expected = CHECK.out.expected.map { _meta, path -> path.readLines() }
    // CHECK runs again when any map changes, and its new file would have every map prepared again.
    chromsizes = CHECK.out.chromsizes.map { _meta, path -> keptText(path.getText('UTF-8'), 'chrom.sizes') }.first()
    orientation = CHECK.out.orientation.map { _meta, path -> keptText(path.getText('UTF-8'), path.name) }
    // Only a formula needs the samples' columns.
    columns = CHECK.out.samples.combine(plans).map { _meta, path, plan -> plan.formula ? keptText(path.getText('UTF-8'), path.name) : [] }.first()
    sources = found.flatMap { paths -> paths.values() }
    results = CHECK.out.plan.mix(CHECK.out.samples, CHECK.out.genes).map { _meta, path -> ['pipeline_info', path] }
    versions = SHEET.out.versions.mix(CHECK.out.versions)

    emit:
    plans
    rows
    for_all
    expected
    chromsizes
    orientation
    columns
    sources
    results
    versions
}
