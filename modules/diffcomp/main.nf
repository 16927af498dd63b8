include { orientingOption ; repeated } from '../shell'

process DIFFCOMP {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(references, stageAs: 'reference/*'), path(targets, stageAs: 'target/*')
    path fasta, stageAs: 'fasta/*'
    path genes, stageAs: 'genes/*'
    val step

    output:
    tuple val(meta), path("${meta.id}/compartments.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def maps = "${repeated('--reference', references)} ${repeated('--target', targets)}"
    def blocks = repeated('--block', meta.blocks)
    def fasta_option = orientingOption(fasta)
    def genes_option = genes ? "--genes ${genes}" : ''
    def resolution = meta.resolutions?.compartments ? "--resolution ${meta.resolutions.compartments}" : ''
    """
    hicdelta-diffcomp ${maps} ${blocks} ${fasta_option} ${genes_option} ${resolution} --threads ${task.cpus} ${args} -o ${meta.id}/compartments.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-diffcomp --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/compartments.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-diffcomp --version)'}" > versions.yml
    """
}
