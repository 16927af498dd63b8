process SUBTYPES {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(tested), path(reference_tads, stageAs: 'reference/*'), path(target_tads, stageAs: 'target/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/tads.tsv"), emit: table
    tuple val(meta), path("${meta.id}/changed.bed"), emit: bed
    tuple val(meta), path("${meta.id}/regions.tsv"), emit: regions
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-subtypes ${tested} --reference-tads ${reference_tads} --target-tads ${target_tads} ${args} \\
        -o ${meta.id}/tads.tsv --bed ${meta.id}/changed.bed --regions ${meta.id}/regions.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-subtypes --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/tads.tsv ${meta.id}/changed.bed ${meta.id}/regions.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-subtypes --version)'}" > versions.yml
    """
}
