// Jest asks its sequencer for the order of the files, before any global set-up. This one asks the
// user's sequencer first, lists the result for Evenly, and answers with this machine's files.
const { pathToFileURL } = require("node:url");
const { openShare } = require("../common/node_share.cjs");
const { canStream, stream } = require("./stream.cjs");
const Reporter = require("./reporter.cjs");

const DEFAULT_SEQUENCER = /[\\/]@jest[\\/]test-sequencer[\\/]/;

let config, version;

module.exports = class Sequencer {
  // `userConfig` is Jest's global configuration as the user made it.
  static configure(userConfig, jestVersion) {
    [config, version] = [userConfig, jestVersion];
  }

  constructor(options) {
    this.options = options;
  }

  async sort(tests) {
    const UserSequencer = await loadClass(config.testSequencer);
    this.user = new UserSequencer(this.options);
    const sorted = await this.user.sort(tests);
    return config.onlyFailures ? sorted : select(sorted);
  }

  // Under --onlyFailures, Jest calls this after `sort`.
  async allFailedTests(tests) {
    return select(await this.user.allFailedTests(tests));
  }

  cacheResults(tests, results) {
    return this.user.cacheResults(tests, results);
  }
};

async function select(tests) {
  const reorderable = DEFAULT_SEQUENCER.test(config.testSequencer);
  const share = openShare("Jest", tests, (test) => ({ file: test.path }), {
    workers: config.detectOpenHandles ? 1 : config.maxWorkers,
    // Files that arrive one by one could not be put in the order of the user's sequencer.
    live: reorderable && canStream(tests, version),
    reorderable,
    passesIfEmpty: config.passWithNoTests || config.lastCommit || config.onlyChanged,
  });
  Reporter.share = share;
  if (!share) return tests;

  const given = await share.receive();
  if (!given.length) {
    await share.finish();
    // If Jest found no tests at all, it decides for itself whether that is a failure.
    if (tests.length) process.exit(0);
  }
  if (!share.isComplete) {
    stream(tests, share);
    return tests; // Any of them may be given later, so Jest must prepare every project.
  }
  const isGiven = new Set(given);
  return reorderable ? given : tests.filter((test) => isGiven.has(test));
}

// Like Jest, this prefers `require`, which the user's loaders (such as ts-node's) extend.
async function loadClass(file) {
  try {
    const loaded = require(file);
    return loaded.default ?? loaded;
  } catch (error) {
    if (!["ERR_REQUIRE_ESM", "ERR_REQUIRE_ASYNC_MODULE"].includes(error.code)) throw error;
    return (await import(pathToFileURL(file))).default;
  }
}
