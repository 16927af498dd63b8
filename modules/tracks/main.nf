include { linkAll } from '../shell'

process TRACKS {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(results, stageAs: 'input?/*'), val(places)
    val step

    output:
    tuple val(meta), path('tracks/*'), emit: tracks, optional: true
    tuple val(meta), path('multiqc/*'), emit: multiqc, optional: true
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    ${linkAll(results, places, 'results')}
    hicdelta-tracks results ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-tracks --version)'}" > versions.yml
    """

    stub:
    """
    mkdir tracks multiqc
    touch tracks/igv_session.xml multiqc/hicdelta_mqc.json
    echo "'${task.process}': {hicdelta: '\$(hicdelta-tracks --version)'}" > versions.yml
    """
}
