// The last input of a process: its tool's options, and the digest of the code.
// A parameter has no other way to a tool, and -resume compares inputs, so it notices every change.
// `run` is a map of `code`, the `options` of each module, and a value channel of options `for_all`.
// Another pipeline may give a subworkflow any text in its place.
def step(run, module) {
    if (!(run instanceof Map)) {
        return run
    }
    return run.for_all.map { shared -> [code: run.code, args: [run.options[module], shared].findAll().join(' ')] }
}
