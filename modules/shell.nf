// Builds parts of command lines, so that a value never reaches the shell as code.

def quoted(value) {
    return "'" + value.toString().replace("'", "'\\''") + "'"
}

// A path input is one path or a list of them, and Groovy would loop over a lone path's parts.
def listOf(values) {
    return values == null ? [] : values instanceof Collection ? values.toList() : [values]
}

def quotedAll(values) {
    return listOf(values).collect { value -> quoted(value) }.join(' ')
}

def repeated(option, values) {
    return listOf(values).collect { value -> "${option} ${quoted(value)}" }.join(' ')
}

// Nextflow cannot stage each file of a list under a name of its own, so links give the names.
def linkAll(files, names, folder) {
    def places = names.collect { name -> "${folder}/${name}" }
    def folders = ([folder] + places.collect { place -> place.take(place.lastIndexOf('/')) }).unique()
    def links = [listOf(files), places].transpose().collect { source, place -> "ln -s \"\$PWD\"/${quoted(source)} ${quoted(place)}" }
    return (["mkdir -p ${folders.collect { name -> quoted(name) }.join(' ')}"] + links).join('; ')
}

// Each file as NAME=FILE, or bare where it has no name.
def namedOptions(option, names, files) {
    return listOf(files).withIndex().collect { path, index -> "${option} ${quoted((names?.getAt(index) ? names[index] + '=' : '') + path)}" }.join(' ')
}

// What tells compartment A from B comes as one input: a genome, or a track that is high in A.
def orientingOption(path) {
    return !path ? '' : "--${path.name.endsWith('.bedGraph') ? 'track' : 'fasta'} ${quoted(path)}"
}
