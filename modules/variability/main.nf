include { quoted } from '../shell'

process VARIABILITY {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), path(table), path(tads, stageAs: 'tads/*')
    val step

    output:
    tuple val(meta), path("${meta.id}.variability.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-variability ${maps} --cells ${table} --cell-type=${quoted(meta.type)} --tads ${tads} --threads ${task.cpus} ${args} \\
        -o ${meta.id}.variability.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-variability --version)'}" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.variability.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-variability --version)'}" > versions.yml
    """
}
