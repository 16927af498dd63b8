include { orProblems } from '../problems'
include { linkAll ; listOf ; namedOptions ; quoted } from '../shell'

def checkCommand(sheet, options, files, args) {
    def given = [options, listOf(files)].transpose().collect { option, path -> namedOptions("--${listOf(option)[0]}", listOf(option).drop(1), path) }
    return orProblems("TMPDIR=\$PWD hicdelta-check ${quoted(sheet)} ${given.join(' ')} --staged staged ${args} --outdir .")
}

process CHECK {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(sheet, stageAs: 'sheet/*'), path(maps, stageAs: 'input?/*'), val(names)
    tuple val(options), path(files, stageAs: 'file?/*')
    val step

    output:
    tuple val(meta), path('plan.json'), emit: plan, optional: true
    tuple val(meta), path('chrom.sizes'), emit: chromsizes, optional: true
    tuple val(meta), path('samples.tsv'), emit: samples, optional: true
    tuple val(meta), path('genes.bed'), emit: genes, optional: true
    tuple val(meta), path('orientation.bedGraph'), emit: orientation, optional: true
    tuple val(meta), path('expected.txt'), emit: expected, optional: true
    tuple val(meta), path('problems.txt'), emit: problems, optional: true
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    ${linkAll(maps, names, 'staged')}
    ${checkCommand(sheet, options, files, args)}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-check --version)'}" > versions.yml
    """

    stub:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    ${linkAll(maps, names, 'staged')}
    ${checkCommand(sheet, options, files, args)}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-check --version)'}" > versions.yml
    """
}
