// Tells Evenly when each file starts and ends, and how long it held a worker.
const path = require("node:path");
const { now } = require("../common/node_share.cjs");
const { isTypecheck, stageOf, workersFor } = require("./specs.cjs");

const STATUSES = { pass: "passed", fail: "failed", skip: "skipped", todo: "skipped" };

exports.Progress = class Progress {
  #started = new Map();
  #statuses = new Map();

  constructor(vitest, share) {
    this.vitest = vitest;
    this.share = share;
  }

  // Runs the files as one job of one worker. Only the type checker's job has more than one file.
  async runAlone(specs, runTests, worker) {
    const since = now();
    for (const spec of specs) await this.#start(spec, { worker, since });
    await this.#settle(specs, runTests(specs), () => ({ worker, since }));
  }

  // Leaves all the files to Vitest's pool, and follows them as a reporter. A reporter hears of a
  // file only when its worker is up, so the file's time counts from when a worker became free.
  async runTogether(specs, runTests) {
    const { vitest } = this;
    const executed = specs.filter((spec) => !isTypecheck(spec));
    const byFile = new Map(executed.map((spec) => [keyOf(spec), spec]));
    const specOf = (task) => byFile.get(keyOfTask(task));
    let [lastEnd, stage, free] = [now(), null, []];

    const start = async (task) => {
      const spec = specOf(task);
      if (!spec || this.#started.has(spec)) return;
      if (stage !== stageOf(vitest, spec)) {
        stage = stageOf(vitest, spec);
        const length = workersFor(vitest, spec);
        free = Array.from({ length }, (_, index) => ({ worker: index + 1, since: lastEnd }));
      }
      await this.#start(spec, free.shift() ?? { worker: 0, since: now() });
    };
    const end = async (task) => {
      const spec = task?.filepath && STATUSES[task.result?.state] && specOf(task);
      if (!this.#started.has(spec) || this.#statuses.has(spec)) return;
      const { worker, since } = this.#started.get(spec);
      free.push({ worker, since: (lastEnd = now()) });
      await this.#end(spec, worker, lastEnd - since);
    };
    vitest.reporters.push({
      onTestModuleQueued: (module) => start(module.task),
      onCollected: (tasks) => Promise.all(tasks.map(start)), // Vitest 2 has no earlier event.
      onTaskUpdate: (packs) => Promise.all(packs.map(([id]) => end(vitest.state.idMap.get(id)))),
    });
    await this.#settle(specs, runTests(specs), () => ({ worker: 1, since: lastEnd }));
  }

  #start(spec, slot) {
    this.#started.set(spec, slot);
    return this.share.start(spec);
  }

  // Waits for the pool. The files that have not ended by then share the time since `slot().since`.
  async #settle(specs, running, slot) {
    const [{ status: outcome }] = await Promise.allSettled([running]);
    const { worker, since } = slot();
    const held = (now() - since) / specs.filter((spec) => !this.#statuses.has(spec)).length;
    for (const spec of specs) {
      const status = this.#statuses.get(spec);
      if (!status) await this.#end(spec, worker, held, outcome === "rejected");
      else if (status !== "failed" && this.#threw(spec)) await this.share.fail(spec);
    }
    await running;
  }

  async #end(spec, worker, held, hasPoolFailed = false) {
    const { state, isCancelling } = this.vitest;
    const file = state.getFiles([spec.moduleId]).find((task) => keyOfTask(task) === keyOf(spec));
    let status = this.#threw(spec) ? "failed" : STATUSES[file?.result?.state];
    // After --bail, Vitest shows the tests that it did not reach as skipped.
    if (isCancelling && status !== "failed") return;
    if (!status && hasPoolFailed && !this.#started.has(spec)) return;
    // With no result, its worker died, its environment did not load, or a sequencer left it out.
    status ??= hasPoolFailed || state.getUnhandledErrors().length ? "failed" : "skipped";
    this.share.hasBrokenOff ||= hasPoolFailed;
    this.#statuses.set(spec, status);

    await this.share.start(spec);
    await this.share.end(spec, { status, held, worker, tests: file ? timesOf(file) : [] });
  }

  // An error outside any test fails the run, although the file's tests may all pass.
  #threw(spec) {
    const { config, state } = this.vitest;
    const errors = config.dangerouslyIgnoreUnhandledErrors ? [] : state.getUnhandledErrors();
    // Vitest 2 gives the path from the project's root.
    const full = (file) => path.resolve(spec.project.config.root, file ?? "");
    return errors.some((error) => full(error.VITEST_TEST_PATH) === full(spec.moduleId));
  }
};

const key = (file, project, typecheck) => JSON.stringify([file, project || "", Boolean(typecheck)]);
const keyOf = (spec) => key(spec.moduleId, spec.project.config.name, isTypecheck(spec));
const keyOfTask = (task) => key(task.filepath, task.projectName, task.meta?.typecheck);

function timesOf({ tasks, result }) {
  if (tasks) return tasks.flatMap(timesOf);
  return [{ seconds: (result?.duration ?? 0) / 1000, retries: result?.retryCount ?? 0 }];
}
