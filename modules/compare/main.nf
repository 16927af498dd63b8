include { repeated } from '../shell'

process COMPARE {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), val(references), val(targets), val(conditions), path(scores, stageAs: 'parts/*')
    path sheet, stageAs: 'sheet/*'
    val step

    output:
    tuple val(meta), path("${meta.id}/*.tsv"), emit: tables
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def samples = "${repeated('--reference', references)} ${repeated('--target', targets)} ${repeated('--condition', conditions)}"
    def term = "${repeated('--design', meta.formula)} ${repeated('--samples', sheet)} ${repeated('--term', meta.term)} ${repeated('--level', meta.levels)}"
    def design = meta.formula ? "${repeated('--condition', conditions)} ${term}" : "${samples} ${repeated('--block', meta.blocks)}"
    """
    hicdelta-compare ${scores} ${design} ${repeated('--order', meta.order)} ${args} --outdir ${meta.id}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-compare --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/tads.tsv ${meta.id}/boundaries.tsv ${meta.id}/compartments.tsv ${meta.id}/genome.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-compare --version)'}" > versions.yml
    """
}
