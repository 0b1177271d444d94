// Feeds files to Jest's own runner while its workers stay up.
//
// jest-runner takes an array of tests. It iterates over them to find the projects. Then it queues
// each test for a worker with `map`, or chains them in its own process with `reduce`. In place of
// the array it gets an object whose `map` and `reduce` visit each test when Evenly gives it.
const DEFAULT_RUNNER = /[\\/]jest-runner[\\/]build[\\/]index\.js$/;
// A later Jest may use the array in other ways, so it is started once for each batch.
const NEWEST_KNOWN = 30;

exports.canStream = (tests, version) => {
  const configs = [...new Set(tests.map((test) => test.context.config))];
  // Jest makes one runner for each set of options, and runs them one after another.
  const options = new Set(configs.map((config) => JSON.stringify(config.runnerOptions ?? {})));
  const areDefault = configs.every((config) => DEFAULT_RUNNER.test(config.runner));
  return parseInt(version) <= NEWEST_KNOWN && options.size === 1 && areDefault;
};

exports.stream = (tests, share) => {
  const arriving = {
    [Symbol.iterator]: () => tests.values(),
    map: (run) => [runAll(share, run)],
    async reduce(chain, last) {
      for await (const batch of share.batches()) last = batch.reduce(chain, last);
      return last;
    },
  };
  const { prototype } = require(tests[0].context.config.runner).default;
  const { runTests } = prototype;
  prototype.runTests = function (_, ...rest) {
    prototype.runTests = runTests;
    return runTests.call(this, arriving, ...rest);
  };
};

async function runAll(share, run) {
  const running = [];
  for await (const batch of share.batches()) for (const test of batch) running.push(run(test));
  await Promise.all(running);
}
