process SUPERPOSE {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(table, stageAs: 'table/*'), path(reference, stageAs: 'reference/*'), path(target, stageAs: 'target/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/models/*"), emit: models, optional: true
    tuple val(meta), path("${meta.id}/models.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-superpose ${table} --reference ${reference} --target ${target} ${resolution} --threads ${task.cpus} ${args} --outdir ${meta.id}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-superpose --version)'}" > versions.yml
    """

    stub:
    """
    mkdir -p ${meta.id}/models
    touch ${meta.id}/models/top.cif ${meta.id}/models.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-superpose --version)'}" > versions.yml
    """
}
