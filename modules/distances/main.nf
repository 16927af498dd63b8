process DISTANCES {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), path(tads, stageAs: 'tads/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/sample_distances.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-distances ${maps} --tads ${tads} ${resolution} --threads ${task.cpus} ${args} -o ${meta.id}/sample_distances.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-distances --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/sample_distances.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-distances --version)'}" > versions.yml
    """
}
