include { orientingOption } from '../shell'

process COMPARTMENTS {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*')
    path fasta, stageAs: 'fasta/*'
    path genes, stageAs: 'genes/*'
    val step

    output:
    tuple val(meta), path('*.compartments.bedGraph'), emit: tracks
    tuple val(meta), path('*.tsv'), emit: tables
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def fasta_option = orientingOption(fasta)
    def genes_option = genes ? "--genes ${genes}" : ''
    def resolution = meta.resolutions?.compartments ? "--resolution ${meta.resolutions.compartments}" : ''
    """
    hicdelta-compartments ${maps} ${fasta_option} ${genes_option} ${resolution} --threads ${task.cpus} ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-compartments --version)'}" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.compartments.bedGraph compartments.tsv saddle.tsv compartment_strength.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-compartments --version)'}" > versions.yml
    """
}
