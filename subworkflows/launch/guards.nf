// Stops the run with messages alone, and no account of a failed task.

def stopOn(problems) {
    if (problems) {
        error(problems.join('\n'))
    }
}

// What a tool said of bad input: see modules/problems.nf.
def messageIn(problems) {
    return problems.getText('UTF-8').trim() - 'Error: '
}
