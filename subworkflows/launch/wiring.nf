// What all subworkflows do alike. Their channels carry records: maps with an `id`, as ../inputs/study.nf makes them.

def quoted(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}

// From [fdr: 0.1, zoom: true, level: ['a', 'b']] to a tool's options. Null and false are left out.
def asArguments(options) {
    def words = options.collectMany { name, values ->
        def given = [values].flatten().findAll { value -> value != null && !(value instanceof Boolean && !value) }
        given.collect { value -> value instanceof Boolean ? "--${name}" : "--${name}=${quoted(value)}" }
    }
    return words.join(' ')
}

// The meta of a module's task on a record. conf/options.config hands its `run_args` to the tool.
// -resume compares metas, so it notices a change of these options, and of the code.
def metaOf(module, record, options) {
    def all = (record.run?.options?.get(module) ?: [:]) + [aliases: record.run?.aliases ?: null] + options
    return [id: record.id, contacts: record.contacts ?: 0, busiest: record.busiest ?: 0, run_args: asArguments(all), code: record.run?.code]
}

// For a module that runs one or two further tools: the options in their metas become `run_args2` and `run_args3`.
def followedBy(meta, later) {
    return meta + [run_args2: later[0].run_args, run_args3: later[1]?.run_args]
}

// Gives each record, under `name`, the output with its id. A record that has none is dropped.
def withOwn(records, name, outputs) {
    def byId = outputs.map { meta, files -> [meta.id, files] }
    return records.map { record -> [record.id, record] }.join(byId).map { _id, record, files -> record + [(name): files] }
}

// Gives every record, under `name`, the output of a task that runs at most once, or else [].
def withShared(records, name, outputs) {
    def shared = outputs.map { _meta, files -> [(name): files] }.ifEmpty([(name): []])
    return records.combine(shared).map { record, more -> record + more }
}

// One output is a path or a list of them.
def fileNamed(name, files) {
    return [files].flatten().find { path -> path.name == name }
}

// Results are maps from places in the results folder to files. {id} stands for the task's id.
def inFolder(folder, outputs) {
    return outputs.map { meta, files -> [files].flatten().collectEntries { path -> [folder.replace('{id}', meta.id) + '/' + path.name, path] } }
}

def atPlace(place, outputs) {
    return outputs.map { meta, path -> [(place.replace('{id}', meta.id)): path] }
}

// All results as one map. Sorted, since tasks finish in any order and -resume compares inputs.
def together(results) {
    return results.reduce([:]) { all, places -> all + places }.map { places -> places.sort() }
}
