process ADJUST {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(parts, stageAs: 'parts/*')
    path chromsizes
    val step

    output:
    tuple val(meta), path('tested.tsv'), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-adjust ${parts} --chromsizes ${chromsizes} ${args} -o tested.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-adjust --version)'}" > versions.yml
    """

    stub:
    """
    touch tested.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-adjust --version)'}" > versions.yml
    """
}
