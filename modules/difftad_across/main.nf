include { repeated } from '../shell'

process DIFFTAD_ACROSS {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), val(conditions), path(tads, stageAs: 'tads/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/tads.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-difftad ${repeated('--map', maps)} ${repeated('--condition', conditions)} ${repeated('--block', meta.blocks)} \\
        --tads ${tads} ${resolution} --threads ${task.cpus} ${args} -o ${meta.id}/tads.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-difftad --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/tads.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-difftad --version)'}" > versions.yml
    """
}
