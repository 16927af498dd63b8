process SHEET {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(sheet, stageAs: 'sheet/*')
    val step

    output:
    tuple val(meta), path('listing.json'), emit: listing
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    """
    hicdelta-sheet ${sheet} -o listing.json
    echo "'${task.process}': {hicdelta: '\$(hicdelta-sheet --version)'}" > versions.yml
    """

    stub:
    """
    hicdelta-sheet ${sheet} -o listing.json
    echo "'${task.process}': {hicdelta: '\$(hicdelta-sheet --version)'}" > versions.yml
    """
}
