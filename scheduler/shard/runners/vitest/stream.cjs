// Feeds files to Vitest's pool as Evenly gives them, each when a worker is free.
const { AsyncLocalStorage } = require("node:async_hooks");
const { isTypecheck, stageOf, workersFor } = require("./specs.cjs");

const currentJob = new AsyncLocalStorage();

exports.stream = async (vitest, share, progress, runTests, classes) => {
  const cancelled = new Promise((resolve) => vitest.onCancel(resolve));
  const run = cancellingOnce(vitest, runTests);
  numberWorkers([classes.ForksPoolWorker, classes.ThreadsPoolWorker].filter(Boolean));
  const running = new Map();
  let [stage, count] = [null, 0];

  async function dispatch(specs) {
    if (stage !== stageOf(vitest, specs[0])) await Promise.all(running.values());
    stage = stageOf(vitest, specs[0]);
    while (running.size >= workersFor(vitest, specs[0])) await Promise.race(running.values());
    if (vitest.isCancelling) return;

    let worker = 1;
    while (running.has(worker)) worker += 1;
    const job = currentJob
      .run({ poolId: worker, workerId: count++ }, () => progress.runAlone(specs, run, worker))
      .catch((error) => vitest.state.catchError(error, "Unhandled Error"))
      .finally(() => running.delete(worker));
    running.set(worker, job);
  }

  async function dispatchAll() {
    for await (const batch of share.batches()) {
      const checked = batch.filter(isTypecheck);
      const jobs = batch.filter((spec) => !isTypecheck(spec)).map((spec) => [spec]);
      if (checked.length) jobs.push(checked);
      jobs.sort(([a], [b]) => stageOf(vitest, a) - stageOf(vitest, b));
      for (const specs of jobs) await dispatch(specs);
    }
  }

  await Promise.race([dispatchAll(), cancelled]);
  await Promise.all(running.values());
};

// From Vitest 4, each call of the pool adds a listener that cancels it, and a second cancellation
// kills the workers before they can report.
function cancellingOnce(vitest, runTests) {
  const { onCancel } = vitest;
  let isFirst = true;
  return (specs) => {
    if (!isFirst) vitest.onCancel = () => () => {};
    isFirst = false;
    const running = runTests(specs);
    vitest.onCancel = onCancel;
    return running;
  };
}

// From Vitest 4, each call of the pool numbers its workers from the start. Tests use VITEST_POOL_ID
// and VITEST_WORKER_ID to pick a database or a port, so two workers must not share a number.
function numberWorkers(workerClasses) {
  for (const { prototype } of workerClasses) {
    const { send } = prototype;
    prototype.send = function (message) {
      const numbers = currentJob.getStore();
      if (numbers && message.type === "start") Object.assign(message, numbers);
      if (numbers && message.type === "run") message.context.workerId = numbers.workerId;
      return send.call(this, message);
    };
  }
}
