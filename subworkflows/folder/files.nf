// Lists, copies and moves in the results folder, which only Nextflow can reach: it may be a bucket, and tasks may
// run on other machines. `hicdelta publish` decides what is to be done.

// Results gather here until they are complete.
def incoming(outdir) {
    return outdir.resolve('.hicdelta/incoming')
}

def recordFile(outdir) {
    return outdir.resolve('pipeline_info/run.json')
}

def textOf(path) {
    return path.exists() && path.isFile() ? path.getText('UTF-8') : null
}

def realName(path) {
    return (path.scheme == 'file' && path.exists() ? path.toRealPath() : path).toUriString()
}

// Tells a later run whether the file has changed.
def stampOf(path) {
    return path.exists() ? "${path.size()} ${path.lastModified().intdiv(1000)}".toString() : ''
}

def foldersAbove(name) {
    def parts = name.tokenize('/')
    return (0..<parts.size()).collect { depth -> parts.take(depth).collect { part -> part + '/' }.join('') }
}

// All that `hicdelta publish` needs to know: what lies beside the files of this run and of the last.
def survey(outdir, names, inputs) {
    def listing = textOf(outdir.resolve('pipeline_info/files.txt'))
    def folders = (names + (listing ?: '').readLines() + 'pipeline_info/run.json').collectMany { name -> foldersAbove(name) }.toSet()
    def found = folders.collectMany { folder ->
        def paths = (folder ? outdir.resolve(folder) : outdir).listFiles() ?: []
        paths.collect { path -> [name: folder + path.name, real: realName(path), is_folder: path.isDirectory(), stamp: path.isDirectory() ? '' : stampOf(path)] }
    }
    return [
        outdir: outdir.toUriString(),
        names: names.toSorted(),
        found: found.toSorted { entry -> entry.name },
        inputs: inputs.collect { path -> realName(path) },
        stub: workflow.stubRun,
        record: textOf(recordFile(outdir)),
        listing: listing,
        trace_header: textOf(outdir.resolve('pipeline_info/trace.tsv'))?.readLines()?.find(),
    ]
}

def bringIn(outdir, name, path) {
    incoming(outdir).resolve(name).parent.mkdirs()
    path.copyTo(incoming(outdir).resolve(name))
    return name
}

def writeWhole(outdir, target, text) {
    def draft = outdir.resolve('.hicdelta/draft')
    draft.setText(text, 'UTF-8')
    target.parent.mkdirs()
    draft.moveTo(target)
}

def writeRecord(outdir, record) {
    writeWhole(outdir, recordFile(outdir), groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(record)) + '\n')
}

// Without the tasks that publish, as the last of them ends after the trace is taken.
def traceText() {
    def path = workflow.session.config.trace?.file
    def lines = (path ? textOf(file(path, glob: false)) : null)?.readLines() ?: []
    return lines.findAll { line -> !line.contains('PUBLISH (') }.collect { line -> line + '\n' }.join('')
}

def move(source, target) {
    if (target.exists()) {
        throw new java.nio.file.FileAlreadyExistsException(target.toUriString())
    }
    target.parent.mkdirs()
    source.moveTo(target)
}

// The record says `publishing` for the moment that old and new files mix.
def carryOut(outdir, orders) {
    incoming(outdir).resolve('pipeline_info/trace.tsv').setText(traceText(), 'UTF-8')
    def aside = outdir.resolve("outdated/${workflow.start.toString().take(19).replace(':', '-')}")
    writeRecord(outdir, orders.record)
    orders.set_aside.each { name -> move(outdir.resolve(name), aside.resolve(name)) }
    orders.replace.each { name -> outdir.resolve(name).delete() }
    writeWhole(outdir, outdir.resolve('pipeline_info/files.txt'), orders.listing)
    // File.delete leaves a folder that holds anything. A bucket has no empty folders.
    orders.emptied.collect { name -> outdir.resolve(name) }.findAll { path -> path.scheme == 'file' && !path.isLink() }.each { path -> path.toFile().delete() }
    orders.names.each { name -> move(incoming(outdir).resolve(name), outdir.resolve(name)) }
    incoming(outdir).deleteDir()
    writeRecord(outdir, orders.record + [state: 'finished', files: orders.names.collectEntries { name -> [name, stampOf(outdir.resolve(name))] }])
    if (orders.set_aside) {
        log.warn("Files of an earlier run that this one does not write, or that have changed since, were moved to ${aside.toUriString()}")
    }
}
