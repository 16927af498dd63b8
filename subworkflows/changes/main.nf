// What changed, and how? One set of features is scored once in every sample, and each contrast is tested from the scores.

include { AGGREGATE } from '../../modules/aggregate'
include { COMPARE } from '../../modules/compare'
include { DISTANCES } from '../../modules/distances'
include { GATHER } from '../../modules/gather'
include { PILEUP } from '../../modules/pileup'
include { SCORE } from '../../modules/score'
include { atPlace ; fileNamed ; followedBy ; inFolder ; metaOf ; withOwn ; withShared } from '../launch/wiring'

def scoringOptions(study, shard) {
    def sizes = study.bin_sizes
    // Only DiffDomain scores pairs of groups. Otherwise a new contrast would have every map scored again.
    def method = study.contrasts ? study.run?.options?.score?.method : null
    def pairs = study.contrasts.collect { contrast -> contrast.reference.samples.join(',') + ':' + contrast.target.samples.join(',') }
    return [
        'resolution': sizes.tads,
        'compartment-resolution': sizes.compartments,
        'loop-resolution': sizes.loops,
        'contact-resolution': sizes.contacts,
        'method': method,
        'pair': method == ['diffdomain'] ? pairs.unique() : null,
        'shard': "${shard}/${study.shards}",
    ]
}

// The study's contrasts, and its test across conditions, each with what they share.
def testsOf(study) {
    return (study.contrasts + [study.across]).findAll().collect { test -> test + study.subMap('scores', 'consensus', 'matched', 'columns') }
}

// A formula names its samples by their columns.
def comparing(test) {
    def sides = test.design.term || !test.reference ? [[], []] : [test.reference.samples, test.target.samples]
    def meta = followedBy(metaOf('compare', test, test.design), [metaOf('subtypes', test, [:])])
    return [meta, test.scores] + sides + [test.conditions ?: [], test.design.design ? test.columns : [], matchedTads(test)]
}

def hasTads(test) {
    return test.reference && test.consensus
}

def matchedTads(test) {
    return hasTads(test) ? [test.reference, test.target].collect { group -> fileNamed(group.id + '.matched.bed', test.matched) } : []
}

// The table with subtypes takes the place of the one without.
def withSubtypes(contrast) {
    def tads = fileNamed('tads.tsv', contrast.typed)
    return contrast + [tads: tads, tables: [contrast.tables].flatten().collect { path -> path.name == 'tads.tsv' ? tads : path }]
}

// A test's folder also holds the lists that its TADs and subtypes come from.
def placesOfTest(test) {
    def own = [test.tables, test.typed ?: [], matchedTads(test)].flatten().collectEntries { path -> [path.name, path] }
    return (own + ['consensus.bed': test.consensus]).findAll { _name, path -> path }.collectEntries { name, path -> ["differential/${test.id}/${name}".toString(), path] }
}

workflow CHANGES {
    take:
    study     // from FEATURES
    junctions // from REARRANGEMENTS
    files     // map: tads, track, fasta, genes and svs

    main:
    several = study.filter { all -> all.maps.size() > 1 }.map { all -> all + [tads: files.tads ?: all.consensus] }
    shards = withShared(several, 'junctions', junctions).flatMap { all ->
        (1..all.shards).collect { shard ->
            [metaOf('score', all + [id: 'shard' + shard], scoringOptions(all, shard)), all.maps, all.tads, all.boundaries, all.loops, all.junctions]
        }
    }
    SCORE(shards, files.track, files.fasta, files.genes)
    parts = SCORE.out.scores.map { _meta, path -> path }.toSortedList { path -> path.name }.map { paths -> [scores: paths] }
    scored = several.combine(parts).map { all, more -> all + more }
    GATHER(scored.map { all -> [metaOf('gather', all, [:]), all.scores, all.conditions] })
    // Loops are piled up as they are scored, which takes several samples and their counts.
    unscored = study.filter { all -> all.loops && (all.maps.size() == 1 || !all.holds_counts) }
    AGGREGATE(unscored.map { all -> [metaOf('aggregate', all, [:]), all.maps, all.conditions, all.loops] })

    tests = scored.flatMap { all -> testsOf(all) }
    COMPARE(tests.map { test -> comparing(test) })
    tested = withOwn(tests, 'tables', COMPARE.out.tables).branch { test ->
        with_tads: hasTads(test)
        others: true
    }
    typed = withOwn(tested.with_tads, 'typed', COMPARE.out.typed).map { contrast -> withSubtypes(contrast) }
    sides = typed.map { contrast ->
        [metaOf('pileup', contrast, [resolution: contrast.bin_sizes.tads]), contrast.tads, contrast.reference.merged, contrast.target.merged]
    }
    PILEUP(sides, files.svs)
    many = several.filter { all -> all.across && all.tads }
    DISTANCES(many.map { all -> [metaOf('distances', all.across, [resolution: all.bin_sizes.tads]), all.maps, all.tads] })

    finished = typed.mix(tested.others)
    contrasts = finished.filter { test -> test.reference }
    results = finished.map { test -> placesOfTest(test) }.mix(
        atPlace('differential/{id}/pileup.tsv', PILEUP.out.table),
        atPlace('differential/{id}/sample_distances.tsv', DISTANCES.out.table),
        inFolder('scores', GATHER.out.scores),
        inFolder('replicates', GATHER.out.libraries),
        inFolder('loops', GATHER.out.pileups.mix(AGGREGATE.out.tables)),
    )
    versions = SCORE.out.versions.mix(GATHER.out.versions, AGGREGATE.out.versions, COMPARE.out.versions, PILEUP.out.versions, DISTANCES.out.versions)

    emit:
    contrasts // each contrast, with its tables and, where TADs were tested, that table as tads
    results
    versions
}
