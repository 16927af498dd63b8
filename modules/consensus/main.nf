process CONSENSUS {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.1.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/consensus.bed"), emit: tads
    tuple val(meta), path("${meta.id}/*.matched.bed"), emit: matched
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-consensus ${maps} ${resolution} --threads ${task.cpus} ${args} -o ${meta.id}/consensus.bed --matched ${meta.id}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-consensus --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/consensus.bed
    for map in ${maps}; do touch ${meta.id}/\$(basename \$map .mcool).matched.bed; done
    echo "'${task.process}': {hicdelta: '\$(hicdelta-consensus --version)'}" > versions.yml
    """
}
