// The results folder belongs to one run, and its results are replaced only when new ones are complete.

include { PUBLISH ; PUBLISH as MAY_PUBLISH } from '../../modules/publish'
include { keptJson ; placesOf ; readJson } from '../launch/files'
include { stopOn ; writingTo } from '../launch/guards'
include { step } from '../launch/steps'
include { bringIn ; carryOut ; incoming ; recordFile ; survey ; textOf ; traceText ; writeRecord ; writeWhole } from './files'
include { lock } from './lock'

// Keeps other runs out until this one ends.
def claim(outdir) {
    def own = outdir.resolve('.hicdelta')
    if (!own.mkdirs() && !own.isDirectory()) {
        error("${outdir.toUriString()} cannot be written to. Check its permissions, or choose another --outdir.")
    }
    def release = lock(own)
    incoming(outdir).deleteDir()
    if (!outdir.resolve('pipeline_info').listFiles()) {
        writeRecord(outdir, [state: 'unfinished', files: ['pipeline_info/trace.tsv': '']])
    }
    workflow.onComplete { ->
        leaveTrace(outdir)
        release.call()
    }
}

// A run that fails shows how far it came, unless the trace there belongs to finished results.
def leaveTrace(outdir) {
    if (textOf(recordFile(outdir))?.contains('"state": "unfinished"')) {
        writeWhole(outdir, outdir.resolve('pipeline_info/trace.tsv'), traceText())
    }
    if (incoming(outdir).exists()) {
        log.info("The run did not finish. Its results so far are in ${incoming(outdir).toUriString()}, and -resume goes on from them.")
    }
}

// Before any work: may the results that the plan foresees be published?
workflow RESERVE {
    take:
    expected // [places in the folder]
    sources  // [each file that the user gave]
    outdir   // path
    run

    main:
    surveys = expected.map { names -> [names] }.combine(sources.map { paths -> [paths] }).map { names, paths -> survey(outdir, names, paths) }
    // A folder that holds only what claim() made needs no task.
    folders = surveys.branch { seen ->
        fresh: seen.found.every { entry -> entry.name in ['.hicdelta', 'pipeline_info', 'pipeline_info/run.json'] } && seen.record?.contains('"state": "unfinished"')
        used: true
    }
    MAY_PUBLISH(folders.used.map { seen -> [[id: 'plan'], keptJson(seen, 'survey.json')] }, step(run, 'publish'))
    answers = MAY_PUBLISH.out.orders.map { _meta, path -> readJson(path) }
    granted = answers.mix(folders.fresh).map { answer ->
        stopOn(answer.problems)
        true
    }

    emit:
    granted
}

workflow DELIVER {
    take:
    results // [folder, path or paths]
    granted // from RESERVE
    sources // [each file that the user gave]
    outdir  // path
    run

    main:
    copied = results.map { item -> placesOf(item[0], item[1]) }.combine(granted).flatMap { places, _granted ->
        writingTo(outdir) { -> places.collect { name, path -> bringIn(outdir, name, path) } }
    }
    // The report needs every other result, so with it the results are complete.
    complete = copied.unique().collect().filter { names -> 'report.html' in names }
    surveys = complete.map { names -> [names] }.combine(sources.map { paths -> [paths] }).map { names, paths -> survey(outdir, names, paths) }
    PUBLISH(surveys.map { seen -> [[id: 'results'], keptJson(seen, 'survey.json')] }, step(run, 'publish'))
    page = PUBLISH.out.orders.map { _meta, path ->
        def orders = readJson(path)
        stopOn(orders.problems)
        writingTo(outdir) { -> carryOut(outdir, orders) }
        outdir.resolve('report.html')
    }

    emit:
    page
}
