// Node loads this before Vitest. It wraps two methods of the `Vitest` class: `start`, which finds
// the files, and `runFiles`, which runs them and reports. Vitest's options offer no way in, because
// a reporter or a sequencer that is given there replaces the user's own.
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { leaveEnvironment, refuse, requireVersion, settings } = require("../common/node_launch.cjs");

const OLDEST = "2.1";

// npx and similar launchers are Node programs too, and they load this first.
const program = settings && fs.existsSync(process.argv[1]) ? fs.realpathSync(process.argv[1]) : "";
if (path.basename(program) === "vitest.mjs") hookInto(path.dirname(program));

function hookInto(folder) {
  const { version } = require(path.join(folder, "package.json"));
  requireVersion("Vitest", version, OLDEST);
  leaveEnvironment();
  // Without this option, Vitest would wait for changes when it runs in a terminal.
  const end = [...process.argv, "--"].indexOf("--");
  if (!process.argv.slice(0, end).includes("--run")) process.argv.splice(end, 0, "--run");

  if (parseInt(version) === 2) return onConstruction((vitest) => wrap(vitest, {}));
  // Vitest's command imports the same module, and then reads its configuration before it starts.
  const chunks = path.join(folder, "dist", "chunks");
  const chunk = fs.readdirSync(chunks).find((name) => name.startsWith("cli-api."));
  const unknown = () => refuse(`Evenly cannot run Vitest ${version}. Try a later Evenly.`);
  import(pathToFileURL(path.join(chunks, chunk ?? unknown()))).then((exported) => {
    const classes = Object.fromEntries(Object.values(exported).map((each) => [each?.name, each]));
    wrap(classes.Vitest?.prototype.runFiles ? classes.Vitest.prototype : unknown(), classes);
  });
}

// Vitest 2 does not export its class. Its constructor assigns `mode`, which this setter waits for.
function onConstruction(callback) {
  const ordinary = { configurable: true, enumerable: true, writable: true };
  Object.defineProperty(Object.prototype, "mode", {
    configurable: true,
    set(value) {
      Object.defineProperty(this, "mode", { ...ordinary, value });
      if (this.constructor?.name !== "Vitest") return;
      delete Object.prototype.mode;
      callback(this);
    },
  });
}

function wrap(target, classes) {
  const { keepEarlierReports } = require("./outputs.cjs");
  const { runShare } = require("./run.cjs");
  const { start, runFiles } = target;

  target.start = async function (...filters) {
    Object.assign(target, { start, runFiles }); // Any later run in this process is the user's.
    if (this.config.shard) refuse("Take --shard out of Vitest's options: Evenly splits the tests.");
    if (settings.listingFile) {
      // A listing must not empty the reports and the coverage of an earlier run.
      this.reporters = [];
      this.config.coverage.enabled = false;
    } else {
      keepEarlierReports(this);
    }
    this.runFiles = (specs, ...rest) => {
      this.runFiles = runFiles;
      return runShare(this, specs, (given) => this.runFiles(given, ...rest), classes);
    };
    try {
      return await start.apply(this, filters);
    } catch (error) {
      // Vitest has already reported that it found no tests, and set its exit code.
      if (error.code === "VITEST_FILES_NOT_FOUND") await runShare(this, []);
      throw error;
    }
  };
}
