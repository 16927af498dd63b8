def quoted(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}

process COMPARE {
    tag "${meta.id}"
    label 'process_single'
    ext meta: { meta }

    conda "${moduleDir}/environment.yml"
    container "${task.ext.registry ? task.ext.registry + '/' : ''}hicdelta-changes:0.3.0"

    input:
    tuple val(meta), path(scores, stageAs: 'input/scores/*'), val(references), val(targets), val(conditions), path(samples, stageAs: 'input/samples/*'), path(matched, stageAs: 'input/matched?/*')

    output:
    tuple val(meta), path("${prefix}/*.tsv"), emit: tables
    tuple val(meta), path("${prefix}/typed/*"), emit: typed, optional: true
    path '{versions.yml,settings.jsonl}', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def run_args = task.ext.run_args ?: ''
    prefix = task.ext.prefix ?: meta.id
    def references_options = references.collect { name -> "--reference=${quoted(name)}" }.join(' ')
    def targets_options = targets.collect { name -> "--target=${quoted(name)}" }.join(' ')
    def conditions_options = conditions.collect { name -> "--condition=${quoted(name)}" }.join(' ')
    def samples_option = samples ? "--samples ${samples}" : ''
    def lists = matched ? "--reference-tads ${matched[0]} --target-tads ${matched[1]} --matched" : ''
    def subtypes = "--then subtypes ${lists} ${task.ext.run_args2 ?: ''} ${task.ext.args2 ?: ''}"
    """
    hicdelta-compare ${scores} ${references_options} ${targets_options} ${conditions_options} ${samples_option} \\
        ${run_args} ${args} --outdir ${prefix} \\
        ${matched ? "${subtypes} ${prefix}/tads.tsv -o ${prefix}/typed/tads.tsv --bed ${prefix}/typed/changed.bed --regions ${prefix}/typed/regions.tsv" : ''}
    echo "'${task.process}': {hicdelta: '\$(hicdelta-compare --version)'}" > versions.yml
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir -p ${prefix}/typed
    ${matched ? "touch ${prefix}/typed/tads.tsv ${prefix}/typed/changed.bed ${prefix}/typed/regions.tsv" : ''}
    touch ${prefix}/tads.tsv ${prefix}/boundaries.tsv ${prefix}/compartments.tsv ${prefix}/genome.tsv
    echo "'${task.process}': {hicdelta: '\$(hicdelta-compare --version)'}" > versions.yml
    """
}
