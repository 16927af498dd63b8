include { repeated } from '../shell'

process LOOPS {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'maps/*'), val(conditions)
    path given, stageAs: 'given/*'
    val step

    output:
    tuple val(meta), path('loops.bedpe'), emit: loops
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    """
    hicdelta-loops ${maps} ${repeated('--condition', conditions)} ${repeated('--loops', given)} \\
        --threads ${task.cpus} ${args} -o loops.bedpe
    echo "'${task.process}': {hicdelta: '\$(hicdelta-loops --version)'}" > versions.yml
    """

    stub:
    """
    touch loops.bedpe
    echo "'${task.process}': {hicdelta: '\$(hicdelta-loops --version)'}" > versions.yml
    """
}
