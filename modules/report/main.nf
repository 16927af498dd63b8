def quoted(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}

process REPORT {
    tag "${meta.id}"
    label 'process_medium'
    ext meta: { meta }

    conda "${moduleDir}/environment.yml"
    container "${task.ext.registry ? task.ext.registry + '/' : ''}hicdelta-report:0.3.0"

    input:
    tuple val(meta), path(results, stageAs: 'input/results?/*'), val(places)
    path genes, stageAs: 'input/genes/*'

    output:
    tuple val(meta), path("${prefix}.html"), emit: page
    tuple val(meta), path("${prefix}/tracks/*"), emit: tracks, optional: true
    tuple val(meta), path("${prefix}/multiqc/*"), emit: multiqc, optional: true
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def run_args = task.ext.run_args ?: ''
    prefix = task.ext.prefix ?: meta.id
    def folders = places.collect { place -> quoted(('results/' + place).replaceFirst('/[^/]*$', '')) }.unique().join(' ')
    def links = [[results].flatten(), places].transpose().collect { path, place -> "ln -s \"\$PWD\"/${path} ${quoted('results/' + place)}" }.join('; ')
    def layout = places ? "mkdir -p ${folders}; ${links}" : "mkdir results; ln -s \"\$PWD\"/${results}/* results; rm -f results/report.html"
    def genes_option = genes ? "--genes ${genes}" : ''
    """
    ${layout}
    # Written where it is published, since the commands in the page find the results from there.
    hicdelta-report results ${genes_option} --threads ${task.cpus} ${run_args} ${args} -o results/report.html \\
        --then tracks results ${task.ext.run_args2 ?: ''} ${task.ext.args2 ?: ''} --outdir ${prefix}
    mv results/report.html ${prefix}.html
    echo "'${task.process}': {hicdelta: '\$(hicdelta-report --version)'}" > versions.yml
    """

    stub:
    prefix = task.ext.prefix ?: meta.id
    """
    mkdir -p ${prefix}/tracks ${prefix}/multiqc
    touch ${prefix}.html ${prefix}/tracks/igv_session.xml ${prefix}/multiqc/hicdelta_mqc.json
    echo "'${task.process}': {hicdelta: '\$(hicdelta-report --version)'}" > versions.yml
    """
}
