process CONSENSUS {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*')
    val step

    output:
    tuple val(meta), path("${meta.id}/consensus.bed"), emit: tads
    tuple val(meta), path("${meta.id}/*.matched.bed"), emit: matched
    tuple val(meta), path('consensus_boundaries.tsv'), emit: boundaries
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    def sources = (maps instanceof Collection ? maps : [maps]).collect { map -> map.baseName in (meta.beside ?: []) ? "--beside ${map}" : "${map}" }
    """
    hicdelta-consensus ${sources.join(' ')} ${resolution} --threads ${task.cpus} ${args} \\
        -o ${meta.id}/consensus.bed --matched ${meta.id} --boundaries consensus_boundaries.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-consensus --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/consensus.bed consensus_boundaries.tsv
    for map in ${maps}; do touch ${meta.id}/\$(basename \$map .mcool).matched.bed; done
    echo "'${task.process}': {hicdelta: '\$(hicdelta-consensus --version)'}" > versions.yml
    """
}
