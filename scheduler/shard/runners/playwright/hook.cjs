// A Playwright reporter that lists the tests, leaves out those of other machines, and says how the
// rest end. It takes one batch: Playwright fixes its queue of tests before the first one starts,
// and a blob report records that whole queue.
const { appendFileSync, writeFileSync } = require("node:fs");
const path = require("node:path");

const { connect } = require("../common/channel.cjs");
const { describe, idOf, setUpProjects } = require("./listing.cjs");
const { outputs } = require("./outputs.cjs");
const { Progress } = require("./progress.cjs");

const settings = JSON.parse(process.env.EVENLY_PLAYWRIGHT);
// A Playwright that a test starts must not load this hook.
delete process.env.EVENLY_PLAYWRIGHT;
delete process.env.PW_TEST_REPORTER;

const NO_BATCH = "Evenly has no tests for this machine.";

class Reporter {
  // Only this form of a reporter sees the configuration before the tests are loaded.
  version() {
    return "v2";
  }

  printsToStdio() {
    return false;
  }

  onConfigure(config) {
    this.config = config;
  }

  // Older versions need every method.
  onBegin() {}
  onTestBegin() {}
  onStepBegin() {}
  onStepEnd() {}
  onStdOut() {}
  onStdErr() {}
  onTestEnd() {}
  onError() {}
  onEnd() {}
  onExit() {}
}

// For `playwright test --list`.
class Lister extends Reporter {
  onBegin(suite) {
    writeFileSync(settings.listing, JSON.stringify(describe(this.config, suite)));
  }
}

// Runs the batch in `settings.selection`, or else lists the tests and asks Evenly for a batch.
class Selector extends Reporter {
  channel = connect(settings.address);
  selection = settings.selection && require(settings.selection);
  batch = this.selection?.tests;
  errors = [];

  onConfigure(config) {
    super.onConfigure(config);
    // Unlike a filter on the command line, this narrows the user's filters and does not widen them.
    for (const project of this.selection ? config.projects : []) {
      const files = this.selection.ignored.filter(([name]) => name === project.name);
      const patterns = files.map(([, file]) => exactly(path.resolve(config.rootDir, file)));
      project.testIgnore = [project.testIgnore, patterns].flat();
    }
  }

  // Playwright calls this from 1.62 on.
  async preprocess({ suite, testRun }) {
    this.batch ??= await this.askForBatch(suite);
    const wanted = new Set(this.batch);
    const isWanted = (test) => wanted.has(idOf(this.config, test));
    const prune = (entry) => {
      const tests = entry.allTests?.() ?? [entry];
      if (tests.some(isWanted)) [...(entry.entries?.() ?? [])].forEach(prune);
      else testRun.exclude(entry);
    };
    const setUp = setUpProjects(this.config, suite);
    suite.suites.filter((project) => !setUp.has(project.title)).forEach(prune);
  }

  // An error is the only way to stop Playwright so that it still tears down its servers.
  async askForBatch(suite) {
    const { channel, config } = this;
    const listing = describe(config, suite);
    const { units } = await unlessTerminated(() => {
      channel.send("listed", { listing, workers: config.workers, live: false });
      return channel.receive();
    });
    if (units.length || !listing.tests.length) return units.flat();
    await channel.send("finished");
    throw plainError(NO_BATCH);
  }

  onError(error) {
    this.errors.push(error.message ?? "");
  }

  onBegin(suite) {
    // After an error, this is called between the teardown and the writing of reports.
    if (this.errors.length === 1 && this.errors[0].endsWith(NO_BATCH)) process.exit(0);
    if (!this.batch && suite.allTests().length) {
      const found = `Evenly found a later Playwright in this folder than ${this.config.version}`;
      console.error(`${found}, which the command starts. Run Evenly in the tests' own package.`);
      process.exit(1);
    }
    appendFileSync(settings.outputs, `${outputs(this.config, suite).join("\n")}\n`);
    // It is too late for Playwright to split the tests again, but this names the blob report.
    this.config.shard = settings.shard;
    this.progress = new Progress(this.channel, this.config, suite, new Set(this.batch));
  }

  onTestBegin(test, result) {
    this.progress.begin(test, result);
  }

  onTestEnd(test, result) {
    this.progress.end(test, result);
  }

  async onEnd({ status }) {
    this.progress?.finish(status);
    await this.channel.send("finished");
  }
}

function plainError(message) {
  return Object.assign(new Error(message), { name: "", stack: "" });
}

function exactly(file) {
  return new RegExp(`^${file.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`);
}

// Evenly sends SIGTERM if it refuses the listing. Playwright would die and leave its servers up.
function unlessTerminated(ask) {
  return new Promise((resolve, reject) => {
    const stop = () => reject(plainError("Evenly has stopped the run."));
    process.on("SIGTERM", stop);
    ask().then((batch) => {
      process.off("SIGTERM", stop);
      resolve(batch);
    }, reject);
  });
}

// A script may go on to another command that loads reporters, such as `merge-reports`.
if (!process.argv.includes("test")) module.exports = Reporter;
else module.exports = settings.listing ? Lister : Selector;
