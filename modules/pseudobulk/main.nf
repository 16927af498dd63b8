include { orProblems } from '../problems'
include { quotedAll } from '../shell'

process PSEUDOBULK {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), path(table, stageAs: 'table/*')
    val step

    output:
    tuple val(meta), path('cells.tsv'), emit: cells, optional: true
    tuple val(meta), path('samples.tsv'), emit: sheet, optional: true
    tuple val(meta), path('*.cool'), emit: maps, optional: true
    tuple val(meta), path('problems.txt'), emit: problems, optional: true
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def cells = table ? "--cells ${quotedAll(table)}" : ''
    def command = "hicdelta-pseudobulk ${quotedAll(maps)} ${cells} --threads ${task.cpus} ${args} --outdir ."
    """
    ${orProblems(command)}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-pseudobulk --version)'}" > versions.yml
    """

    stub:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def cells = table ? "--cells ${quotedAll(table)}" : ''
    def command = "hicdelta-pseudobulk ${quotedAll(maps)} ${cells} --threads ${task.cpus} ${args} --outdir ."
    """
    ${orProblems(command)}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-pseudobulk --version)'}" > versions.yml
    """
}
