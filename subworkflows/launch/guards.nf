// Stops the run with messages alone, and no account of a failed task.
// In an operator, call these directly: Nextflow loses the message of an error from a deeper function.

def stopOn(problems) {
    if (problems) {
        error(problems.join('\n'))
    }
}

// What a tool said of bad input: see modules/problems.nf.
def messageIn(problems) {
    return problems.getText('UTF-8').trim() - 'Error: '
}

def rootCause(failure) {
    return failure.cause ? rootCause(failure.cause) : failure
}

// For work on the results folder, which a full disk or a lost permission can break.
def writingTo(outdir, action) {
    try {
        return action.call()
    }
    catch (Exception failure) {
        def cause = rootCause(failure)
        error("The results could not be put in ${outdir.toUriString()} (${cause.getClass().simpleName - 'Exception'}: ${cause.message}). Mend that, and run again with -resume.")
    }
}
