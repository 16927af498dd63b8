process EMBED {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), path(table, stageAs: 'table/*')
    val step

    output:
    tuple val(meta), path('embedding.tsv'), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-embed ${maps} --cells ${table} --threads ${task.cpus} ${args} -o embedding.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-embed --version)'}" > versions.yml
    """

    stub:
    """
    touch embedding.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-embed --version)'}" > versions.yml
    """
}
