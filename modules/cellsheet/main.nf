include { orProblems } from '../problems'
include { quotedAll } from '../shell'

process CELLSHEET {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(table, stageAs: 'table/*')
    val step

    output:
    tuple val(meta), path('listing.json'), emit: listing, optional: true
    tuple val(meta), path('problems.txt'), emit: problems, optional: true
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    """
    ${orProblems("hicdelta-cellsheet ${quotedAll(table)} -o listing.json")}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-cellsheet --version)'}" > versions.yml
    """

    stub:
    """
    ${orProblems("hicdelta-cellsheet ${quotedAll(table)} -o listing.json")}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-cellsheet --version)'}" > versions.yml
    """
}
