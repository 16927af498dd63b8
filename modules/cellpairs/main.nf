include { quoted } from '../shell'

process CELLPAIRS {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), path(table), path(tads, stageAs: 'tads/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/*.tsv"), emit: tables
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def types = "--reference=${quoted(meta.types[0])} --target=${quoted(meta.types[1])}"
    """
    hicdelta-cellpairs ${maps} --cells ${table} ${types} --tads ${tads} --threads ${task.cpus} ${args} --outdir ${meta.id}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-cellpairs --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}; touch ${meta.id}/cell_to_cell.tsv ${meta.id}/cell_pairs.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-cellpairs --version)'}" > versions.yml
    """
}
