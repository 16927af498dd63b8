// What stands before a file that has a name, as in CTCF=ctcf.bed.
def labelOf(name) {
    return name ? "'" + name.replace("'", "'\\''") + "='" : ''
}

// Bad input (status 2) is an output, which a workflow can show without Nextflow's account of a failed task.
process CHECK {
    tag "${meta.id}"
    label 'process_single'
    ext meta: { meta }

    conda "${moduleDir}/environment.yml"
    container "${task.ext.registry ? task.ext.registry + '/' : ''}hicdelta-changes:0.3.0"

    input:
    tuple val(meta), path(sheet, stageAs: 'sheet/*'), path(maps, stageAs: 'input?/*'), val(names)
    path annotations, stageAs: 'file?/*'
    val roles

    output:
    tuple val(meta), path("${prefix}/plan.json"), emit: plan, optional: true
    tuple val(meta), path("${prefix}/chrom.sizes"), emit: chromsizes, optional: true
    tuple val(meta), path("${prefix}/samples.tsv"), emit: samples, optional: true
    tuple val(meta), path("${prefix}/genes.bed"), emit: genes, optional: true
    tuple val(meta), path("${prefix}/orientation.bedGraph"), emit: orientation, optional: true
    tuple val(meta), path("${prefix}/expected.txt"), emit: expected, optional: true
    tuple val(meta), path("${prefix}.problems.txt"), emit: problems, optional: true
    path 'versions.yml', emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def run_args = task.ext.run_args ?: ''
    prefix = task.ext.prefix ?: meta.id
    def links = [[maps].flatten(), names].transpose().collect { path, name -> "ln -s ../${path} staged/${name}" }.join('; ')
    def options = [[annotations].flatten(), roles].transpose().collect { path, role -> "--${role[0]} ${labelOf(role[1])}${path}" }.join(' ')
    """
    mkdir staged; ${links}
    TMPDIR=\$PWD hicdelta-check ${sheet} ${options} --staged staged --threads ${task.cpus} ${run_args} ${args} --outdir ${prefix} \\
        2> stderr.txt || { status=\$?; cat stderr.txt >&2; [ \$status = 2 ] || exit \$status; mv stderr.txt ${prefix}.problems.txt; }
    echo "'${task.process}': {hicdelta: '\$(hicdelta-check --version)'}" > versions.yml
    """

    stub:
    def args = task.ext.args ?: ''
    def run_args = task.ext.run_args ?: ''
    prefix = task.ext.prefix ?: meta.id
    def links = [[maps].flatten(), names].transpose().collect { path, name -> "ln -s ../${path} staged/${name}" }.join('; ')
    def options = [[annotations].flatten(), roles].transpose().collect { path, role -> "--${role[0]} ${labelOf(role[1])}${path}" }.join(' ')
    """
    mkdir staged; ${links}
    TMPDIR=\$PWD hicdelta-check ${sheet} ${options} --staged staged --threads ${task.cpus} ${run_args} ${args} --outdir ${prefix} \\
        2> stderr.txt || { status=\$?; cat stderr.txt >&2; [ \$status = 2 ] || exit \$status; mv stderr.txt ${prefix}.problems.txt; }
    echo "'${task.process}': {hicdelta: '\$(hicdelta-check --version)'}" > versions.yml
    """
}
