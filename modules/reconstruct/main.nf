process RECONSTRUCT {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*')
    val step

    output:
    tuple val(meta), path('*.cif'), emit: models, optional: true
    tuple val(meta), path('*.tsv'), emit: tables
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def resolution = meta.resolutions?.structure ? "--resolution ${meta.resolutions.structure}" : ''
    """
    hicdelta-reconstruct ${maps} --name ${meta.id} ${resolution} --threads ${task.cpus} ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-reconstruct --version)'}" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.chr1.cif ${meta.id}.coordinates.tsv ${meta.id}.scores.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-reconstruct --version)'}" > versions.yml
    """
}
