include { orientingOption ; repeated } from '../shell'

process SCORE {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), path(tads, stageAs: 'tads/*'), path(boundaries, stageAs: 'boundaries/*'), val(shard)
    path fasta, stageAs: 'fasta/*'
    path genes, stageAs: 'genes/*'
    path loops, stageAs: 'loops/*'
    val step

    output:
    tuple val(meta), path("scores${shard}.zip"), emit: scores
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def features = "${repeated('--tads', tads)} ${repeated('--boundaries', boundaries)} ${repeated('--loops', loops)}"
    def orientation = "${orientingOption(fasta)} ${repeated('--genes', genes)}"
    def sizes = "${repeated('--resolution', meta.resolutions?.tads)} ${repeated('--compartment-resolution', meta.resolutions?.compartments)} ${repeated('--loop-resolution', meta.resolutions?.loops)}"
    """
    hicdelta-score ${maps} ${features} ${orientation} ${sizes} --threads ${task.cpus} ${args} \\
        --shard ${shard}/${meta.shards ?: 1} -o scores${shard}.zip
    echo "'${task.process}': {hicdelta: '\$(hicdelta-score --version)'}" > versions.yml
    """

    stub:
    """
    touch scores${shard}.zip
    echo "'${task.process}': {hicdelta: '\$(hicdelta-score --version)'}" > versions.yml
    """
}
