process PUBLISH {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(survey)
    val step

    output:
    tuple val(meta), path('orders.json'), emit: orders
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    """
    hicdelta-publish ${survey} -o orders.json
    echo "'${task.process}': {hicdelta: '\$(hicdelta-publish --version)'}" > versions.yml
    """

    stub:
    """
    hicdelta-publish ${survey} -o orders.json
    echo "'${task.process}': {hicdelta: '\$(hicdelta-publish --version)'}" > versions.yml
    """
}
