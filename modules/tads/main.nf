process TADS {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(contact_map, stageAs: 'maps/*')
    val step

    output:
    tuple val(meta), path('*.tads.bed'), emit: tads
    tuple val(meta), path('*.boundaries.tsv'), emit: boundaries
    tuple val(meta), path('*.insulation.bedGraph'), emit: insulation
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-tads ${contact_map} ${resolution} --threads ${task.cpus} ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-tads --version)'}" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.tads.bed ${meta.id}.boundaries.tsv ${meta.id}.insulation.bedGraph
    echo "'${task.process}': {hicdelta: '\$(hicdelta-tads --version)'}" > versions.yml
    """
}
