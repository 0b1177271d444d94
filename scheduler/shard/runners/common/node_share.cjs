// This machine's share of a runner's test files. Evenly's ids are whole files, but a file has one
// part for each project that runs it. A part is Jest's `Test` or Vitest's `TestSpecification`.
const { renameSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { connect } = require("./channel.cjs");
const { settings, warn } = require("./node_launch.cjs");

const idOf = (file) => path.relative(settings.cwd, file).replaceAll(path.sep, "/");

// Lists the files for Evenly, and returns the share, which has no files yet. `describe` gives a
// part's `file`, and optionally its `stage` and a `unit`, which is the path of one of its files.
// It returns null if the command has started the runner before. That start runs all its tests.
function openShare(runner, parts, describe, { workers, live, reorderable, passesIfEmpty }) {
  const files = new Map();
  for (const part of parts) {
    const { file, unit = file, stage = 0 } = describe(part);
    const id = idOf(file);
    if (!files.has(id)) files.set(id, { id, unit: idOf(unit), stage, parts: [] });
    files.get(id).parts.push(part);
    files.get(id).stage = Math.min(stage, files.get(id).stage);
  }
  const listing = {
    files: [...files.values()].map(({ id, unit, stage }) => ({ id, unit, stage })),
    arguments: process.argv.slice(2),
    folder: process.cwd(),
    reorderable,
    passesIfEmpty: Boolean(passesIfEmpty),
  };
  if (settings.listingFile) {
    writeFileSync(settings.listingFile, JSON.stringify(listing));
    process.exit(1);
  }
  const channel = claimChannel(runner);
  channel?.send("listed", { listing, workers, live });
  return channel && new Share(channel, files, (part) => idOf(describe(part).file));
}

// Only one process can rename the file, even if a script starts several runners at once.
function claimChannel(runner) {
  const claimed = `${settings.addressFile}.claimed`;
  try {
    renameSync(settings.addressFile, claimed);
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    warn(
      `Warning: This command starts ${runner} more than once, and Evenly splits only the first ` +
        "start. This one runs all of its tests on every machine. To split them, give each start " +
        "its own `evenly shard run`.",
    );
    return null;
  }
  return connect(claimed);
}

class Share {
  isComplete = false;
  // If the runner's pool has died, another start can run the files that are left.
  hasBrokenOff = false;
  // The parts that were given so far.
  parts = [];
  #channel;
  #files;
  #idOf;
  #started = new Set();
  #results = new Map();

  constructor(channel, files, idOfPart) {
    this.#channel = channel;
    this.#files = files;
    this.#idOf = idOfPart;
  }

  // The parts of the next batch, in the order given. Only the last batch may be empty.
  async receive() {
    let batch;
    try {
      batch = await this.#channel.receive();
    } catch (error) {
      // Jest would swallow this error, so the run ends in good order and then fails.
      warn(error.message);
      process.on("exit", () => (process.exitCode = 1));
      batch = { units: [], last: true };
    }
    const parts = batch.units.flat().flatMap((id) => this.#files.get(id).parts);
    for (const part of parts) this.parts.push(part);
    this.isComplete = batch.last;
    return parts.length || batch.last ? parts : this.receive();
  }

  // The parts that were given so far, and then each later batch as it comes.
  async *batches() {
    yield [...this.parts];
    while (!this.isComplete) yield await this.receive();
  }

  async start(part) {
    const test = this.#idOf(part);
    if (this.#started.has(test)) return;
    this.#started.add(test);
    await this.#channel.send("started", { test });
  }

  // `held` is how long the part held its worker, and each of `tests` has `retries` and the
  // `seconds` of all its attempts. Neither runner times each attempt, so they count as equal.
  async end(part, { status, held, worker, tests }) {
    const test = this.#idOf(part);
    // Concurrent tests overlap, so their sum can be more than the time that passed.
    const seconds = Math.min(sum(tests, (each) => each.seconds), held);
    const retries = sum(tests, (each) => each.retries);
    const retrySeconds = sum(tests, (each) => (each.seconds * each.retries) / (each.retries + 1));
    const results = this.#results.get(test) ?? [];
    results.push({ status, seconds, setup: held - seconds, retries, retrySeconds });
    this.#results.set(test, results);
    if (results.length < this.#files.get(test).parts.length) return;

    const statuses = results.map((result) => result.status);
    await this.#channel.send("ended", {
      test,
      status: ["failed", "passed", "skipped"].find((each) => statuses.includes(each)),
      seconds: sum(results, (result) => result.seconds),
      setup: sum(results, (result) => result.setup),
      retries: sum(results, (result) => result.retries),
      retry_seconds: sum(results, (result) => Math.min(result.retrySeconds, result.seconds)),
      worker,
    });
  }

  async skipRest() {
    for (const part of this.parts) {
      const test = this.#idOf(part);
      if (this.#results.get(test)?.length >= this.#files.get(test).parts.length) continue;
      await this.end(part, { status: "skipped", held: 0, worker: 1, tests: [] });
    }
  }

  // For an error that came to light after the part had ended.
  fail(part) {
    return this.#channel.send("ended", { test: this.#idOf(part), status: "failed" });
  }

  finish() {
    this.#channel.unref();
    return this.hasBrokenOff || this.#channel.send("finished");
  }
}

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

// A test that runs in the runner's own process may replace the global clocks.
const { bigint } = process.hrtime;
const now = () => Number(bigint()) / 1e9;

module.exports = { now, openShare };
