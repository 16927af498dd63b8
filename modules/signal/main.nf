include { namedOptions } from '../shell'

process SIGNAL {
    tag "${meta.id}"
    label 'process_single'
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(signal, stageAs: 'signal?/*'), path(peaks, stageAs: 'peaks?/*'), path(boundaries, stageAs: 'boundaries?/*'), path(loops, stageAs: 'loops?/*')
    path chromsizes
    val step

    output:
    tuple val(meta), path('*.tsv'), emit: tables
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def given = [signal: signal, peaks: peaks, boundaries: boundaries, loops: loops].collect { kind, paths -> namedOptions("--${kind}", meta[kind], paths) }
    def resolution = meta.resolution ? "--resolution ${meta.resolution}" : ''
    """
    hicdelta-signal ${given.join(' ')} --chromsizes ${chromsizes} ${resolution} ${args} --outdir .
    echo "'${task.process}': {hicdelta: '\$(hicdelta-signal --version)'}" > versions.yml
    """

    stub:
    """
    touch profiles.tsv tracks.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-signal --version)'}" > versions.yml
    """
}
