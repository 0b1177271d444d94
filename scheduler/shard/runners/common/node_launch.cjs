// Carries a hook through the programs that start a runner, such as npm, and no further.
const { ChildProcess } = require("node:child_process");
const { writeSync } = require("node:fs");
const { delimiter } = require("node:path");
const { isMainThread } = require("node:worker_threads");

// node_adapter.py writes these. They are null in a process that the runner started.
const settings = isMainThread ? JSON.parse(process.env.EVENLY_NODE ?? "null") : null;

const withoutWrapper = (path) => path.split(delimiter).filter((each) => each !== settings.bin);

// cross-env replaces NODE_OPTIONS, and Yarn puts a `node` of its own ahead of Evenly's wrapper.
function restore(variable) {
  if (variable.startsWith("NODE_OPTIONS=") && !variable.includes(settings.preloads)) {
    return `${variable} ${settings.preloads}`;
  }
  if (variable.startsWith("PATH=")) {
    return `PATH=${[settings.bin, ...withoutWrapper(variable.slice(5))].join(delimiter)}`;
  }
  return variable;
}

if (settings) {
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    if (process.env.EVENLY_NODE) options.envPairs = options.envPairs?.map(restore);
    return spawn.call(this, options);
  };
}

// The runner calls this, so that its tests see the environment of the plain command.
function leaveEnvironment() {
  const { env } = process;
  delete env.EVENLY_NODE;
  delete env.EVENLY_REPORTS;
  env.PATH = withoutWrapper(env.PATH ?? "").join(delimiter);
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replaceAll(settings.preloads, "").trim();
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
}

function warn(message) {
  writeSync(process.stderr.fd, `${message}\n`);
}

function refuse(message) {
  warn(message);
  process.exit(2);
}

function requireVersion(runner, version, oldest) {
  if (version.localeCompare(oldest, "en", { numeric: true }) < 0) {
    refuse(`Evenly needs ${runner} ${oldest} or later, and this is ${runner} ${version}.`);
  }
}

module.exports = { leaveEnvironment, refuse, requireVersion, settings, warn };
