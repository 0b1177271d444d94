// The files that Vitest writes, where one machine's or one start's would replace another's.
const fs = require("node:fs");
const path = require("node:path");
const { settings } = require("../common/node_launch.cjs");

exports.keepEarlierReports = ({ config, reporters }) => {
  const laterStart = settings.start > 1 ? `start-${settings.start}` : "";
  const { coverage, outputFile } = config;
  const configured = ({ options }, name) =>
    options.outputFile ?? (typeof outputFile === "string" ? outputFile : outputFile?.[name]);

  coverage.reportsDirectory = path.join(coverage.reportsDirectory, laterStart);
  for (const reporter of reporters) {
    if (reporter.constructor.name === "BlobReporter") {
      // Vitest gives this name under --shard. Blobs are merged from one folder.
      const file = configured(reporter, "blob") ?? `.vitest-reports/blob-${settings.shard}.json`;
      const { dir, name, ext } = path.parse(file);
      reporter.options.outputFile = path.join(dir, name + (laterStart && `-${laterStart}`) + ext);
    } else if (reporter.constructor.name === "HTMLReporter" && laterStart) {
      const { dir, base } = path.parse(configured(reporter, "html") ?? "html/index.html");
      reporter.options.outputFile = path.join(dir, laterStart, base);
    }
  }
};

// The JUnit reporter creates its file before the tests are listed.
exports.removeEmptyReports = async ({ reporters }) => {
  for (const { fileFd, reportFile } of reporters.filter((reporter) => reporter.fileFd)) {
    await fileFd.close();
    if (fs.lstatSync(reportFile).isFile()) fs.rmSync(reportFile);
  }
};
