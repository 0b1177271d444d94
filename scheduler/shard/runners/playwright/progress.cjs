// Turns Playwright's attempts into one start and one end for each id of the batch.
// Set-up projects are in no batch, so their time counts towards the runner's start-up.
const { idOf, serialGroup } = require("./listing.cjs");

const now = () => performance.now() / 1000;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const seconds = (results) => sum(results.map(({ duration }) => Math.max(duration, 0) / 1000));

exports.Progress = class {
  // The tests of each id that has not ended. With --repeat-each, an id has several.
  open = new Map();
  // The attempts that have ended. `test.results` also holds the one that is running.
  attempts = new Map();
  // For each attempt, when it began and the time that its duration leaves out.
  begun = new Map();
  setups = new Map();
  // When each of the workers' slots last finished a test of the batch.
  freed = new Map();
  created = now();

  constructor(channel, config, root, batch) {
    Object.assign(this, { channel, config, root });
    for (const test of root.allTests()) {
      const id = idOf(config, test);
      if (batch.has(id)) this.open.set(id, [...(this.open.get(id) ?? []), test]);
      this.attempts.set(test, []);
    }
  }

  begin(test, result) {
    if (result.parallelIndex >= 0) this.workerStart ??= now() - this.created;
    const id = idOf(this.config, test);
    if (!this.open.has(id)) return;
    if (sum(this.open.get(id).map(({ results }) => results.length)) === 1) {
      this.channel.send("started", { test: id });
    }
    // The pause since the slot's last test loaded this file, and may have started a new worker.
    // Any more than the first worker took to start was spent waiting, as for a lock.
    const pause = now() - (this.freed.get(result.parallelIndex) ?? now());
    this.begun.set(result, now() - Math.min(pause, this.workerStart ?? 0));
  }

  end(test, result) {
    this.attempts.get(test).push(result);
    if (this.begun.has(result) && result.parallelIndex >= 0) {
      // A duration leaves out `beforeAll`, `afterAll` and the worker's fixtures.
      this.setups.set(result, Math.max(now() - this.begun.get(result) - seconds([result]), 0));
      this.freed.set(result.parallelIndex, now());
    }
    // A step of a serial group runs again if a later step fails, so the steps end together.
    const steps = serialGroup(test)?.allTests() ?? [test];
    const ids = steps.map((step) => idOf(this.config, step));
    const tests = ids.flatMap((id) => this.open.get(id) ?? []);
    if (tests.every((each) => this.isFinal(each))) ids.forEach((id) => this.report(id));
  }

  // Ends the tests whose retries never came, because Playwright stopped or would not retry them.
  finish(status) {
    if (status === "interrupted" || status === "timedout") return;
    const failures = this.root.allTests().filter((test) => !test.ok()).length;
    const stopped = failures >= (this.config.maxFailures || Infinity);
    const notRun = [undefined, "interrupted", ...(stopped ? ["skipped"] : [])];
    const ran = (test) => !notRun.includes(test.results.at(-1)?.status);
    for (const [id, tests] of this.open) {
      if (tests.every(ran) || tests.some((test) => ran(test) && !test.ok())) this.report(id);
    }
  }

  isFinal(test) {
    const attempts = this.attempts.get(test);
    const status = attempts.at(-1)?.status;
    if (status === "interrupted") return false;
    return status === test.expectedStatus || attempts.length > test.retries;
  }

  report(id) {
    const tests = this.open.get(id);
    if (!this.open.delete(id)) return;
    const attempts = tests.map((test) => this.attempts.get(test));
    const inWorkers = attempts.flat().filter((result) => this.setups.has(result));
    // A step that passed is not flaky for being repeated with its serial group.
    const retried = tests.filter((test) => ["flaky", "unexpected"].includes(test.outcome()));
    const earlier = retried.flatMap((test) => this.attempts.get(test).slice(0, -1));
    this.channel.send("ended", {
      test: id,
      status: this.statusOf(tests),
      seconds: seconds(attempts.flat()),
      setup: inWorkers.length ? sum(inWorkers.map((result) => this.setups.get(result))) : null,
      worker: inWorkers.at(-1)?.parallelIndex,
      retries: earlier.length,
      retry_seconds: seconds(earlier),
    });
  }

  statusOf(tests) {
    const outcomes = new Set(tests.map((test) => test.outcome()));
    const strict = this.config.failOnFlakyTests || process.argv.includes("--fail-on-flaky-tests");
    if (outcomes.has("unexpected") || (strict && outcomes.has("flaky"))) return "failed";
    // After a failed `beforeAll`, Playwright shows the tests that did not run as skipped.
    const isCutOff = (test) => test.expectedStatus !== "skipped" && !serialGroup(test);
    const wasCutOff = tests.some((test) => test.outcome() === "skipped" && isCutOff(test));
    if (wasCutOff && this.root.allTests().some((test) => !test.ok())) return "failed";
    return outcomes.has("expected") || outcomes.has("flaky") ? "passed" : "skipped";
  }
};
