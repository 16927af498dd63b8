include { linkAll } from '../shell'

process REPORT {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }, alone: true
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-report:0.2.0'

    input:
    tuple val(meta), path(results, stageAs: 'input?/*'), val(places)
    path genes, stageAs: 'genes/*'
    val step

    output:
    tuple val(meta), path('report.html'), emit: page
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def genes_option = genes ? "--genes ${genes}" : ''
    """
    ${linkAll(results, places, 'results')}
    # Written where it is published, since the commands in the page find the results from there.
    hicdelta-report results ${genes_option} --threads ${task.cpus} ${args} -o results/report.html
    mv results/report.html .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-report --version)'}" > versions.yml
    """

    stub:
    """
    touch report.html
    echo "'${task.process}': {hicdelta: '\$(hicdelta-report --version)'}" > versions.yml
    """
}
