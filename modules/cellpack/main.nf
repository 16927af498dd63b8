include { linkAll ; quotedAll } from '../shell'
include { orProblems } from '../problems'

process CELLPACK {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(table, stageAs: 'table/*'), path(maps, stageAs: 'input?/*'), val(names)
    val step

    output:
    tuple val(meta), path("${meta.id}.scool"), emit: maps, optional: true
    tuple val(meta), path('problems.txt'), emit: problems, optional: true
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def command = "hicdelta-cellpack ${quotedAll(table)} --staged staged --part ${meta.part} ${meta.parts} ${args} -o ${meta.id}.scool"
    """
    ${linkAll(maps, names, 'staged')}
    ${orProblems(command)}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-cellpack --version)'}" > versions.yml
    """

    stub:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def command = "hicdelta-cellpack ${quotedAll(table)} --staged staged --part ${meta.part} ${meta.parts} ${args} -o ${meta.id}.scool"
    """
    ${linkAll(maps, names, 'staged')}
    ${orProblems(command)}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-cellpack --version)'}" > versions.yml
    """
}
