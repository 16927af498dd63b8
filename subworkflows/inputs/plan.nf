// Turns plan.json into the inputs of processes. `maps` leads from the id of a sample or group to its map.
// A meta holds nothing of other samples, so that -resume keeps its tasks when those change.

def metaOf(plan, id, sampleIds) {
    def contacts = plan.samples.findAll { sample -> sample.id in sampleIds }.sum { sample -> sample.contacts as long }
    return [id: id, contacts: contacts, resolutions: plan.resolutions]
}

def replicatesOf(plan, group, maps) {
    return [metaOf(plan, group.id, group.samples), group.samples.collect { id -> maps[id] }]
}

def allSamples(plan, maps) {
    def ids = plan.samples.collect { sample -> sample.id }
    return [metaOf(plan, 'samples', ids) + [shards: plan.shards, holds_counts: plan.holds_counts], ids.collect { id -> maps[id] }, plan.samples.collect { sample -> sample.group }]
}

def allGroups(plan, maps) {
    // A group by another column, such as a donor, holds contacts that the conditions hold too.
    def beside = plan.groups.findAll { group -> group.variable != 'condition' }.collect { group -> group.id }
    return [metaOf(plan, 'groups', plan.samples.collect { sample -> sample.id }) + [beside: beside], plan.groups.collect { group -> maps[group.id] }]
}

def contrastOf(plan, contrast, maps) {
    def sides = [contrast.reference, contrast.target].collect { id -> plan.groups.find { group -> group.id == id }.samples }
    def ids = sides.flatten()
    def meta = metaOf(plan, contrast.id, ids) + [
        reference: contrast.reference,
        target: contrast.target,
        blocks: contrast.blocks ? ids.collect { id -> contrast.blocks[id] } : [],
        shards: plan.shards,
        holds_counts: plan.holds_counts,
    ]
    if (contrast.term) {
        def levels = contrast.levels.sort().collectMany { column, pair -> pair.collect { level -> column + '=' + level } }
        meta += [formula: plan.formula, term: contrast.term, levels: levels]
    }
    return [meta] + sides.collect { side -> side.collect { id -> maps[id] } } + [maps[contrast.reference], maps[contrast.target]]
}

// Three or more conditions are also tested together.
def allConditions(plan, maps) {
    def conditions = plan.samples.collect { sample -> sample.group }.unique()
    def samples = allSamples(plan, maps)
    def meta = samples[0] + [id: 'all_conditions', order: plan.course, formula: plan.formula_across ? plan.formula : null, blocks: plan.blocks ? plan.samples.collect { sample -> plan.blocks[sample.id] } : []]
    return conditions.size() < 3 ? [] : [[meta, samples[1], samples[2], conditions.collect { id -> maps[id] }]]
}
