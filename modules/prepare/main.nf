include { linkAll ; quoted ; quotedAll ; repeated } from '../shell'

// Text maps are indexed in TMPDIR, which in a container would be memory.
process PREPARE {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(maps, stageAs: 'input?/*'), path(bins, stageAs: 'bins/*')
    path chromsizes
    val step

    output:
    tuple val(meta), path("${meta.id}.mcool"), emit: map
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def detail = bins ? "::${bins}" : meta.detail ? quoted("::${meta.detail}") : ''
    def links = meta.names ? linkAll(maps, meta.names, 'staged') : ''
    def sources = meta.sources ? quotedAll(meta.sources) : "${maps}${detail}"
    def chromsizes_option = chromsizes ? "--chromsizes ${chromsizes}" : ''
    def resolutions = repeated('--resolution', meta.resolutions?.values()?.findAll())
    """
    ${links}
    TMPDIR=\$PWD hicdelta-prepare ${sources} ${chromsizes_option} ${resolutions} --zoom --threads ${task.cpus} ${args} -o ${meta.id}.mcool
    echo "'${task.process}': {hicdelta: '\$(hicdelta-prepare --version)'}" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.mcool
    echo "'${task.process}': {hicdelta: '\$(hicdelta-prepare --version)'}" > versions.yml
    """
}
