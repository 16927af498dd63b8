include { namedOptions ; quoted ; repeated } from '../shell'

process ANCHORS {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(loops, stageAs: 'loops/*')
    path genes, stageAs: 'genes/*'
    path peaks, stageAs: 'peaks?/*'
    path ctcf, stageAs: 'ctcf/*'
    val step

    output:
    tuple val(meta), path('anchors.tsv'), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-anchors ${quoted(loops)} ${repeated('--genes', genes)} ${namedOptions('--peaks', meta.peaks, peaks)} \\
        ${repeated('--ctcf', ctcf)} ${args} -o anchors.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-anchors --version)'}" > versions.yml
    """

    stub:
    """
    touch anchors.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-anchors --version)'}" > versions.yml
    """
}
