// Node loads this before the runner. It notes the XML and JSON files that the runner writes.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");

const settings = JSON.parse(process.env.EVENLY_REPORTS ?? "null");

// Workers run the tests and write no reports.
if (settings && isMainThread && !process.send) {
  watch(settings);
  // npx and scripts run before the runner. Programs that the runner starts are not watched.
  const program = (process.argv[1] ?? "").replaceAll(path.sep, "/");
  if (new RegExp(`/node_modules/(\\.bin/|@)?${settings.runner}(/|$)`).test(program)) {
    delete process.env.EVENLY_REPORTS;
  }
}

function watch({ list }) {
  const { appendFileSync } = fs;

  function note(file) {
    try {
      if (/\.(xml|json)$/i.test(file)) appendFileSync(list, `${path.resolve(file)}\n`);
    } catch {
      // The list is gone: this is a server that has outlived the run.
    }
  }

  function wrap(owner, name, writes = () => true) {
    const original = owner[name];
    owner[name] = function (file, ...rest) {
      if (typeof file === "string" && writes(...rest)) note(file);
      return original.call(this, file, ...rest);
    };
  }

  for (const name of ["writeFile", "writeFileSync", "createWriteStream"]) wrap(fs, name);
  wrap(fs.promises, "writeFile");
  wrap(fs.promises, "open", (flags) => String(flags).startsWith("w"));
  syncBuiltinESMExports();
}
