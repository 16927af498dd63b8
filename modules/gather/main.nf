include { repeated } from '../shell'

process GATHER {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(scores, stageAs: 'parts/*'), val(conditions)
    val step

    output:
    tuple val(meta), path('scores/*.tsv'), emit: scores
    tuple val(meta), path('replicates/*.tsv'), emit: libraries
    tuple val(meta), path('loops/*.tsv'), emit: pileups, optional: true
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-gather ${scores} ${repeated('--condition', conditions)} ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-gather --version)'}" > versions.yml
    """

    stub:
    """
    mkdir scores replicates
    touch scores/compartments.tsv replicates/copy_number.tsv replicates/background.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-gather --version)'}" > versions.yml
    """
}
