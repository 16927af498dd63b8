include { repeated } from '../shell'

process DIFFBOUNDARY {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(references, stageAs: 'reference/*'), path(targets, stageAs: 'target/*'), path(boundaries, stageAs: 'boundaries/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/boundaries.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def maps = "${repeated('--reference', references)} ${repeated('--target', targets)} ${repeated('--block', meta.blocks)}"
    """
    hicdelta-diffboundary ${maps} ${repeated('--boundaries', boundaries)} ${repeated('--resolution', meta.resolutions?.tads)} \\
        --threads ${task.cpus} ${args} -o ${meta.id}/boundaries.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-diffboundary --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/boundaries.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-diffboundary --version)'}" > versions.yml
    """
}
