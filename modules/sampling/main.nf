include { quoted } from '../shell'

process SAMPLING {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), path(table), path(tads, stageAs: 'tads/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/sampling.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def types = "--reference=${quoted(meta.types[0])} --target=${quoted(meta.types[1])}"
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-sampling ${maps} --cells ${table} ${types} --tads ${tads} ${resolution} --threads ${task.cpus} ${args} \\
        -o ${meta.id}/sampling.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-sampling --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}; touch ${meta.id}/sampling.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-sampling --version)'}" > versions.yml
    """
}
