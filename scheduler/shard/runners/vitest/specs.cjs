// What Vitest's configuration says about a specification, which is one file in one project.
const os = require("node:os");

const LAST = Number.MAX_SAFE_INTEGER;

const isTypecheck = (spec) => spec.pool === "typescript";

// Up to Vitest 3, each pool has options of its own.
const poolOptions = ({ pool, project }) => project.config.poolOptions?.[pool] ?? {};

function workersFor(vitest, spec) {
  const { config } = spec.project;
  const { singleFork, singleThread, maxForks, maxThreads } = poolOptions(spec);
  if (singleFork || singleThread || vitest.config.fileParallelism === false) return 1;
  const given = maxForks ?? maxThreads ?? config.maxWorkers ?? vitest.config.maxWorkers;
  return Number(given) || Math.max((os.availableParallelism?.() ?? os.cpus().length) - 1, 1);
}

// Vitest ends one stage before it starts the next. From Vitest 4, projects that have one worker
// and no `groupOrder` come last.
function stageOf(vitest, spec) {
  const { sequence, isolate, maxWorkers } = spec.project.config;
  const isSerial = parseInt(vitest.version) >= 4 && isolate && maxWorkers === 1;
  return sequence.groupOrder || (isSerial ? LAST : 0);
}

// Whether the file gets a new worker, so that nothing is lost by running it apart from the others.
function isIsolated(spec) {
  const { isolate = spec.project.config.isolate, singleFork, singleThread } = poolOptions(spec);
  return ["forks", "threads"].includes(spec.pool) && isolate && !singleFork && !singleThread;
}

module.exports = { isIsolated, isTypecheck, stageOf, workersFor };
