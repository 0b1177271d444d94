// Lists Vitest's files for Evenly, and makes one run of Vitest out of the files that are given.
const { openShare } = require("../common/node_share.cjs");
const { removeEmptyReports } = require("./outputs.cjs");
const { Progress } = require("./progress.cjs");
const { isIsolated, isTypecheck, stageOf, workersFor } = require("./specs.cjs");
const { stream } = require("./stream.cjs");

// `runFiles` is Vitest's: it sets up, passes the files to its pool, and writes the reports.
exports.runShare = async (vitest, specs, runFiles, classes) => {
  const reorderable = vitest.config.sequence.sequencer.name === "BaseSequencer";
  const share = list(vitest, specs, reorderable);
  if (!share) return runFiles?.(specs);
  try {
    const given = await share.receive();
    if (!given.length) return await removeEmptyReports(vitest);

    const progress = new Progress(vitest, share);
    if (share.isComplete) {
      if (reorderable) vitest.config.sequence.sequencer = GivenOrder;
      wrapPool(vitest, (runTests) => progress.runTogether(given, runTests));
      return await runFiles(given);
    }
    // Any file may be given later, so Vitest must set up every project.
    const all = [...specs];
    wrapPool(vitest, async (runTests) => {
      await stream(vitest, share, progress, runTests, classes);
      all.length = 0; // Vitest reports on the files in this array.
      for (const spec of share.parts) all.push(spec);
    });
    return await runFiles(all);
  } finally {
    await share.finish();
  }
};

function list(vitest, specs, reorderable) {
  const executed = specs.filter((spec) => !isTypecheck(spec));
  const stages = new Map(executed.map((spec) => [spec.moduleId, stageOf(vitest, spec)]));
  const isOnlyChecked = (spec) => !stages.has(spec.moduleId);

  // One run of the type checker serves all of its files, and it cannot be started again.
  const checkedFiles = specs.filter(isOnlyChecked).map((spec) => spec.moduleId);
  const checked = { unit: checkedFiles.sort()[0], stage: Math.max(0, ...new Set(stages.values())) };
  const describe = (spec) => ({
    file: spec.moduleId,
    ...(isOnlyChecked(spec) ? checked : { stage: stageOf(vitest, spec) }),
  });

  // A file in two stages could not end until the queue had no more files of the earlier stage.
  const hasOneStage = (spec) => stages.get(spec.moduleId) === stageOf(vitest, spec);
  const canRunAlone = (spec) => isOnlyChecked(spec) || (isIsolated(spec) && hasOneStage(spec));

  return openShare("Vitest", specs, describe, {
    workers: specs.reduce((most, spec) => Math.max(most, workersFor(vitest, spec)), 1),
    // Files that arrive one by one could not be put in the order of the user's sequencer.
    live: reorderable && specs.every(canRunAlone),
    reorderable,
    passesIfEmpty: vitest.config.passWithNoTests,
  });
}

// Replaces the pool's `runTests`. Vitest makes the pool in `runFiles`, just before global set-up.
function wrapPool(vitest, replacement) {
  const { initializeGlobalSetup } = vitest;
  vitest.initializeGlobalSetup = (specs) => {
    const { pool } = Object.assign(vitest, { initializeGlobalSetup });
    const { runTests } = pool;
    pool.runTests = (_, invalidated) => {
      pool.runTests = runTests;
      return replacement((some) => pool.runTests(some, invalidated));
    };
    return vitest.initializeGlobalSetup(specs);
  };
}

// Vitest applies `groupOrder` after its sequencer.
class GivenOrder {
  sort(specs) {
    if (specs.every((spec) => isIsolated(spec) || isTypecheck(spec))) return specs;
    // A worker is used again only for the next file of the same project.
    const projects = [...new Set(specs.map((spec) => spec.project))];
    return projects.flatMap((project) => specs.filter((spec) => spec.project === project));
  }
}
