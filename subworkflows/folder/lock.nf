// One run at a time in a results folder.

def holder() {
    return "${workflow.runName}, started in ${workflow.launchDir} at ${workflow.start.toString().take(19)}".toString()
}

def refuse(folder, mark, advice) {
    def other = mark.getText('UTF-8').trim()
    error("Another run is writing to ${folder.parent.toUriString()}${other ? " (${other})" : ''}. Wait for it to end, or choose another --outdir.${advice}")
}

// The system gives up a file's lock when its process ends, however it ends. Returns null where files cannot be locked.
def systemLock(folder) {
    def mark = folder.resolve('lock')
    def opened = new java.io.RandomAccessFile(mark.toFile(), 'rw')
    def lock = null
    try {
        lock = opened.getChannel().tryLock()
    }
    catch (java.io.IOException _unsupported) {
        opened.close()
        return null
    }
    if (lock == null) {
        refuse(folder, mark, '')
    }
    opened.setLength(0)
    opened.write(holder().getBytes('UTF-8'))
    return opened
}

// Buckets and some cluster disks have no locks. There a run shows that it lives by writing a file again and again.
def lease(folder, seconds) {
    def mark = folder.resolve('lease')
    def name = holder()
    def advice = " A run that was killed lets go within ${3 * seconds} seconds."
    if (mark.exists() && System.currentTimeMillis() - mark.lastModified() < 3000 * seconds) {
        refuse(folder, mark, advice)
    }
    mark.setText(name, 'UTF-8')
    Thread.sleep(2000) // of two runs that start together, the one that wrote last goes on
    if (mark.getText('UTF-8') != name) {
        refuse(folder, mark, advice)
    }
    def clock = java.util.concurrent.Executors.newSingleThreadScheduledExecutor()
    def renewal = { -> renew(mark, name) }
    clock.scheduleWithFixedDelay(renewal, seconds, seconds, java.util.concurrent.TimeUnit.SECONDS)
    def release = { ->
        clock.shutdown()
        clock.awaitTermination(seconds, java.util.concurrent.TimeUnit.SECONDS)
        mark.delete()
    }
    return release
}

def renew(mark, name) {
    try {
        mark.setText(name, 'UTF-8')
    }
    catch (Exception failure) {
        log.warn("Could not renew ${mark.toUriString()}: ${failure.message}")
    }
}

// Takes the folder or stops the run. Returns the closure that lets go.
def lock(folder) {
    def opened = folder.scheme == 'file' ? systemLock(folder) : null
    def release = { -> opened.close() }
    return opened ? release : lease(folder, 30)
}
