include { quoted ; repeated } from '../shell'

process AGGREGATE {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), val(conditions), path(features, stageAs: 'features/*')
    val step

    output:
    tuple val(meta), path('{pileup,strength}.tsv'), emit: tables
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-aggregate ${maps} --features ${quoted(features)} ${repeated('--condition', conditions)} \\
        --threads ${task.cpus} ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-aggregate --version)'}" > versions.yml
    """

    stub:
    """
    touch pileup.tsv strength.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-aggregate --version)'}" > versions.yml
    """
}
