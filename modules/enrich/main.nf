include { listOf ; namedOptions ; quoted } from '../shell'

process ENRICH {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(tables, stageAs: 'table?/*')
    path genes, stageAs: 'genes/*'
    path peaks, stageAs: 'peaks?/*'
    path svs, stageAs: 'svs/*'
    val step

    output:
    tuple val(meta), path("${meta.id}/genes.tsv"), emit: genes
    tuple val(meta), path("${meta.id}/enrichment.tsv"), emit: enrichment
    tuple val(meta), path("${meta.id}/svs.tsv"), emit: svs
    tuple val(meta), path("${meta.id}/all_genes.tsv"), emit: all_genes
    tuple val(meta), path("${meta.id}/expression.tsv"), emit: expression, optional: true
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def genes_option = genes ? "--genes ${genes}" : ''
    def peaks_option = namedOptions('--peaks', meta.peaks, peaks)
    def given = [meta.tables ?: ['tads'], listOf(tables)].transpose().collect { kind, path -> (kind == 'tads' ? '' : "--${kind} ") + quoted(path) }
    def svs_option = svs ? "--svs ${svs}" : ''
    """
    hicdelta-enrich ${given.join(' ')} ${genes_option} ${peaks_option} ${svs_option} ${args} --outdir ${meta.id}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-enrich --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/all_genes.tsv ${meta.id}/genes.tsv ${meta.id}/enrichment.tsv ${meta.id}/svs.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-enrich --version)'}" > versions.yml
    """
}
