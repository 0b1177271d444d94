// Node loads this before Jest. It adds a sequencer and a reporter to the configuration that Jest
// has read. Jest's options cannot do that, because they would replace the user's own.
const Module = require("node:module");
const path = require("node:path");
const { leaveEnvironment, refuse, requireVersion, settings } = require("../common/node_launch.cjs");

const OLDEST = "27";
const hooked = new WeakSet();

// Jest is recognised by what it loads, because tools such as react-scripts call it as a library.
if (settings) {
  const { require: load } = Module.prototype;
  Module.prototype.require = function (name) {
    const loaded = load.call(this, name);
    if (name === "jest-config" && !hooked.has(loaded)) {
      hooked.add(loaded);
      hookInto(loaded, load.call(this, "jest-config/package.json").version);
    }
    return loaded;
  };
}

function hookInto(jestConfig, version) {
  const { readConfigs } = jestConfig;
  jestConfig.readConfigs = async (argv, ...rest) => {
    requireVersion("Jest", version, OLDEST);
    const read = await readConfigs(argv, ...rest);
    const runsNoTests = argv.showConfig || argv.clearCache || argv.listTests || argv.collectTests;
    return runsNoTests ? read : { ...read, globalConfig: extended(read.globalConfig, version) };
  };
}

function extended(config, version) {
  if (config.shard) refuse("Take --shard out of Jest's options: Evenly splits the tests.");
  if (config.watch || config.watchAll) refuse("Evenly cannot run Jest in watch mode. Turn it off.");
  leaveEnvironment();
  const testSequencer = require.resolve("./sequencer.cjs");
  const reporter = require.resolve("./reporter.cjs");
  require(testSequencer).configure(config, version);
  const laterStart = settings.start > 1 ? `start-${settings.start}` : "";
  return Object.freeze({
    ...config,
    testSequencer,
    reporters: [...(config.reporters ?? [["default", {}]]), [reporter, {}]],
    coverageDirectory: path.join(config.coverageDirectory, laterStart),
  });
}
