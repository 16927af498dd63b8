def quoted(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}

// The modules quality, stationary and scc in one task, as each takes only seconds.
process AGREEMENT {
    tag "${meta.id}"
    label 'process_medium'
    ext meta: { meta }

    conda "${moduleDir}/environment.yml"
    container "${task.ext.registry ? task.ext.registry + '/' : ''}hicdelta-maps:0.3.0"

    input:
    tuple val(meta), path(maps, stageAs: 'input/maps/*'), val(conditions)

    output:
    tuple val(meta), path("${prefix}/*.tsv"), emit: tables
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def run_args = task.ext.run_args ?: ''
    prefix = task.ext.prefix ?: meta.id
    def common = "${maps} --threads ${task.cpus}"
    def conditions_options = conditions.collect { name -> "--condition=${quoted(name)}" }.join(' ')
    def scc = "--then scc ${common} ${conditions_options} ${task.ext.run_args3 ?: ''} ${task.ext.args3 ?: ''}"
    """
    hicdelta-quality ${common} ${run_args} ${args} --outdir ${prefix} \\
        --then stationary ${common} ${task.ext.run_args2 ?: ''} ${task.ext.args2 ?: ''} --outdir ${prefix} \\
        ${[maps].flatten().size() > 1 ? "${scc} --outdir ${prefix}" : ''}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-quality --version)'}" > versions.yml
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir -p ${prefix}
    touch ${prefix}/quality.tsv ${prefix}/decay.tsv ${prefix}/pca.tsv ${prefix}/stationary.tsv ${prefix}/stationary_correlation.tsv
    touch ${prefix}/scc.tsv ${prefix}/scc_by_chromosome.tsv ${prefix}/agreement.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-quality --version)'}" > versions.yml
    """
}
