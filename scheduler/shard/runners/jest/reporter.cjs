// Tells Evenly when each file starts and ends. Jest waits for `onTestFileStart`, and calls it only
// when a worker is free.
const { now } = require("../common/node_share.cjs");

module.exports = class Reporter {
  // The sequencer sets this. It is null if this start of Jest is not split.
  static share = null;
  #running = new Map();

  constructor(config) {
    this.config = config;
  }

  onRunStart(results) {
    this.results = results;
  }

  async onTestFileStart(test) {
    const { share } = Reporter;
    if (!share) return;
    // If files arrive in batches, Jest has counted those of every machine.
    this.results.numTotalTestSuites = share.parts.length;
    const busy = new Set([...this.#running.values()].map((each) => each.worker));
    let worker = 1;
    while (busy.has(worker)) worker += 1;
    this.#running.set(test, { worker, since: now() });
    await share.start(test);
  }

  async onTestFileResult(test, result) {
    // A custom runner need not say when a file starts.
    const { worker = 1, since = now() } = this.#running.get(test) ?? {};
    this.#running.delete(test);
    await Reporter.share?.end(test, {
      status: statusOf(result, this.config),
      held: now() - since,
      worker,
      tests: result.testResults.map(timeOf),
    });
  }

  // Jest also calls this when it bails, but not when a test ends the process.
  async onRunComplete(_, { numFailedTests, runExecError, wasInterrupted }) {
    const hasBailed = this.config.bail && numFailedTests >= this.config.bail;
    // A custom runner may leave files out, as jest-runner-groups does.
    if (!hasBailed && !runExecError && !wasInterrupted) await Reporter.share?.skipRest();
    await Reporter.share?.finish();
  }
};

// Jest's duration is that of the last attempt.
function timeOf({ duration, invocations }) {
  const attempts = invocations || 1;
  return { seconds: ((duration ?? 0) * attempts) / 1000, retries: attempts - 1 };
}

function statusOf(result, config) {
  // An obsolete snapshot fails the run, although every test passes.
  const hasObsolete = result.snapshot?.unchecked && config.updateSnapshot !== "all";
  if (result.testExecError || result.numFailingTests || hasObsolete) return "failed";
  return result.numPassingTests ? "passed" : "skipped";
}
