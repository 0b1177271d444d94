// Finds what each start of Playwright clears: traces and screenshots, and blob and HTML reports.
const { existsSync } = require("node:fs");
const path = require("node:path");

exports.outputs = (config, root) => {
  const { env } = process;
  const configDir = path.dirname(config.configFile || path.resolve("none"));
  const resolve = (variable, option) =>
    variable ? path.resolve(variable) : option && path.resolve(configDir, option);
  const standard = (name) => path.join(packageFolder(configDir), name);

  const reports = config.reporter.flatMap(([name, options]) => {
    if (name === "html") {
      const variable = env.PLAYWRIGHT_HTML_OUTPUT_DIR || env.PLAYWRIGHT_HTML_REPORT;
      return resolve(variable, options?.outputFolder) || standard("playwright-report");
    }
    if (name === "blob") {
      const file = resolve(env.PLAYWRIGHT_BLOB_OUTPUT_FILE, options?.outputFile);
      const folder = resolve(env.PLAYWRIGHT_BLOB_OUTPUT_DIR, options?.outputDir);
      return file || folder || standard("blob-report");
    }
    return [];
  });
  return [...root.suites.map((suite) => suite.project().outputDir), ...reports];
};

function packageFolder(folder) {
  if (existsSync(path.join(folder, "package.json"))) return folder;
  return folder === path.dirname(folder) ? process.cwd() : packageFolder(path.dirname(folder));
}
