// What changed? One set of features is scored once in every sample, and each contrast is tested from the scores.

include { COMPARE } from '../../modules/compare'
include { CONSENSUS } from '../../modules/consensus'
include { DISTANCES } from '../../modules/distances'
include { GATHER } from '../../modules/gather'
include { SCORE } from '../../modules/score'
include { SUBTYPES } from '../../modules/subtypes'
include { listOf } from '../../modules/shell'
include { step } from '../launch/steps'

def namesOf(maps) {
    return maps.collect { map -> map.baseName }
}

workflow CHANGES {
    take:
    samples     // [meta, the map of each sample, the condition of each]
    groups      // [meta, the merged map of each condition]
    contrasts   // [meta, reference maps, target maps, merged reference, merged target]
    conditions  // [meta, the map of each sample, the condition of each, ...] for a test across all, or nothing
    annotations // map: tads, loops, fasta and genes, each a path or []; and for a formula, the sheet
    run

    main:
    // Maps that are too coarse for TADs still have compartments.
    CONSENSUS(groups.combine(samples).filter { item -> item[0].resolutions?.tads != null }.map { item -> item.take(2) }, step(run, 'consensus'))
    found = CONSENSUS.out.tads.join(CONSENSUS.out.boundaries).map { _meta, tads, boundaries -> [annotations.tads ?: tads, boundaries] }
    shards = samples.combine(found.ifEmpty([[], []])).flatMap { meta, maps, _labels, tads, boundaries ->
        (1..(meta.shards ?: 1)).collect { shard -> [meta, maps, tads, boundaries, shard] }
    }
    SCORE(shards, annotations.fasta, annotations.genes, annotations.get('loops', []), step(run, 'score'))
    scores = SCORE.out.scores.groupTuple().map { _meta, parts -> [parts.toSorted { part -> part.name }] }
    GATHER(samples.combine(scores).map { meta, _maps, labels, parts -> [meta, parts, labels] }, step(run, 'gather'))

    pairs = contrasts.map { meta, references, targets, _reference, _target -> [meta, namesOf(references), namesOf(targets), []] }
    COMPARE(pairs.mix(conditions.map { all -> [all[0], [], [], all[2]] }).combine(scores), annotations.sheet ?: [], step(run, 'compare'))
    tested = COMPARE.out.tables.transpose().branch { meta, table ->
        to_name: table.name == 'tads.tsv' && meta.reference
        finished: true
    }
    lists = contrasts.combine(CONSENSUS.out.matched).map { meta, _references, _targets, reference, target, _all, beds ->
        [meta] + [reference, target].collect { map -> listOf(beds).find { bed -> bed.name == map.baseName + '.matched.bed' } }
    }
    SUBTYPES(tested.to_name.join(lists), step(run, 'subtypes'))
    DISTANCES(conditions.combine(found).map { all -> [all[0], all[1], all[-2]] }, step(run, 'distances'))

    tables = SUBTYPES.out.table
    others = tested.finished
    consensus = contrasts.mix(conditions).combine(CONSENSUS.out.tads).map { item -> [item[0], item[-1]] }
    by_contrast = tables.mix(others, SUBTYPES.out.bed, SUBTYPES.out.regions, DISTANCES.out.table, consensus, lists.map { item -> [item[0], item.tail()] })
    results = by_contrast.map { meta, paths -> ["differential/${meta.id}", paths] }.mix(
        GATHER.out.scores.map { _meta, paths -> ['scores', paths] },
        GATHER.out.libraries.map { _meta, paths -> ['replicates', paths] },
        GATHER.out.pileups.map { _meta, paths -> ['loops', paths] },
    )
    versions = CONSENSUS.out.versions.mix(SCORE.out.versions, GATHER.out.versions, COMPARE.out.versions, SUBTYPES.out.versions, DISTANCES.out.versions)

    emit:
    tables // [meta, table of tested TADs] for each contrast
    others // [meta, table] for each further table of a contrast, and of the test across all
    scores // [[the scores of each shard]]
    results
    versions
}
