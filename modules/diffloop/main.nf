include { repeated } from '../shell'

process DIFFLOOP {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(references, stageAs: 'reference/*'), path(targets, stageAs: 'target/*'), path(tads, stageAs: 'tads/*'), path(loops, stageAs: 'loops/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/loops.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def maps = "${repeated('--reference', references)} ${repeated('--target', targets)} ${repeated('--block', meta.blocks)}"
    """
    hicdelta-diffloop ${maps} ${repeated('--loops', loops)} ${repeated('--tads', tads)} \\
        ${repeated('--resolution', meta.resolutions?.loops)} --threads ${task.cpus} ${args} -o ${meta.id}/loops.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-diffloop --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/loops.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-diffloop --version)'}" > versions.yml
    """
}
