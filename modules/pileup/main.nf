process PILEUP {
    tag "${meta.id}"
    label 'process_medium'
    ext contacts: { meta.contacts ?: 0 }
    conda "${moduleDir}/../../containers/environment.yml"
    container 'hicdelta-core:0.2.0'

    input:
    tuple val(meta), path(table, stageAs: 'table/*'), path(reference, stageAs: 'reference/*'), path(target, stageAs: 'target/*')
    path svs, stageAs: 'svs/*'
    val step

    output:
    tuple val(meta), path("${meta.id}/pileup.tsv"), emit: table
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: (step instanceof Map ? step.args : '')
    def svs_option = svs ? "--svs ${svs}" : ''
    def resolution = meta.resolutions?.tads ? "--resolution ${meta.resolutions.tads}" : ''
    """
    hicdelta-pileup ${table} --reference ${reference} --target ${target} ${svs_option} ${resolution} --threads ${task.cpus} ${args} -o ${meta.id}/pileup.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-pileup --version)'}" > versions.yml
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/pileup.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-pileup --version)'}" > versions.yml
    """
}
