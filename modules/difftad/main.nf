include { repeated } from '../shell'

process DIFFTAD {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(references, stageAs: 'reference/*'), path(targets, stageAs: 'target/*'), path(tads, stageAs: 'tads/*'), val(shard)
    val step

    output:
    tuple val(meta), path("part${shard}.tsv"), emit: part
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def maps = "${repeated('--reference', references)} ${repeated('--target', targets)}"
    def blocks = repeated('--block', meta.blocks)
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-difftad ${maps} ${blocks} --tads ${tads} ${resolution} --threads ${task.cpus} ${args} \\
        --shard ${shard}/${meta.shards ?: 1} --partial -o part${shard}.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-difftad --version)'}" > versions.yml
    """

    stub:
    """
    touch part${shard}.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-difftad --version)'}" > versions.yml
    """
}
