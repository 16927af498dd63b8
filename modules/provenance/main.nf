process PROVENANCE {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(inputs, stageAs: 'input?/*'), path(listing)
    val step

    output:
    tuple val(meta), path('checksums.tsv'), emit: checksums
    tuple val(meta), path('libraries.yml'), emit: libraries
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-provenance ${inputs} --names ${listing} ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-provenance --version)'}" > versions.yml
    """

    stub:
    """
    touch checksums.tsv libraries.yml
    echo "'${task.process}': {hicdelta: '\$(hicdelta-provenance --version)'}" > versions.yml
    """
}
