// Finds the files that the rows of a sample sheet name.

// The file, or null: CHECK reports all that are missing at once.
def existingFile(sheet, name) {
    try {
        def path = name ==~ '^(~?/|\\w+://).*' ? file(name, glob: false) : sheet.resolveSibling(name)
        return path.exists() ? path : null
    }
    catch (Exception _malformedOrUnreachable) {
        return null
    }
}

def locate(sheet, row) {
    def bins = row.bins.findResult { name -> existingFile(sheet, name) }
    def raw = row.raw?.findResult { name -> existingFile(sheet, name) }
    return [number: row.row, detail: row.detail, map: existingFile(sheet, row.matrix), bins: bins, raw: raw]
}

// From the names under which CHECK looks for them to the files.
def filesOf(rows) {
    def pairs = rows.collectMany { row -> [[row.number + '.map', row.map], [row.number + '.bins', row.bins], [row.number + '.matrix', row.raw]] }
    return pairs.findAll { _name, path -> path != null }.collectEntries()
}

// What a tool is given for a row, once its files are linked under those names in the folder `staged`.
def sourceOf(row) {
    return ["staged/${row.number}.map", row.bins ? "staged/${row.number}.bins" : null, row.detail].findAll().join('::')
}
