// The last input of a process: its tool's options, and the digest of the code.
// A parameter has no other way to a tool, and -resume compares inputs, so it notices every change.
// Another pipeline may give a subworkflow any text as `run`.
def step(run, module) {
    return run instanceof Map ? [code: run.code, args: run.options[module]] : run
}
