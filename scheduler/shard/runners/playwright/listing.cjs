// Describes Playwright's suite for listing.py.
const path = require("node:path");

exports.describe = (config, root) => ({
  version: config.version,
  configFile: config.configFile,
  shard: config.shard,
  needs: config.projects.map(({ name }) => [name, [...needs(config, [name])]]),
  tests: root.allTests().map((test) => {
    const [project, ...suites] = ancestors(test);
    const inOrder = outermost(suites, "serial", "default");
    const parallel = outermost([project, ...suites], "parallel");
    const serial = outermost(suites, "serial");
    return {
      id: idOf(config, test),
      project: project.title,
      file: fileOf(config, suites[0]),
      loaded: suites[0].title,
      part: idOf(config, suites[0]),
      unit: idOf(config, parallel ? (inOrder ?? test) : suites[0]),
      group: idOf(config, serial ?? test),
    };
  }),
});

// The dependency and teardown projects, which run in full wherever a test needs them.
exports.setUpProjects = (config, root) => {
  const listed = root.suites.filter((project) => project.allTests().length);
  return needs(config, listed.map((project) => project.title));
};

exports.idOf = idOf;
exports.serialGroup = (test) => outermost(ancestors(test).slice(1), "serial");

// The id of a test or a suite, as `playwright_id` in ids.py makes it from a report.
function idOf(config, entry) {
  const [project, file, ...inner] = [...ancestors(entry), entry];
  const titles = [project.title && `[${project.title}]`, ...inner.map(({ title }) => title)];
  return `${fileOf(config, file)}::${titles.filter(Boolean).join(" › ")}`;
}

function fileOf(config, suite) {
  return path.relative(config.rootDir, suite.location.file).replaceAll(path.sep, "/");
}

// The suites of the project, the file and each `describe`.
function ancestors({ parent }) {
  return parent.parent ? [...ancestors(parent), parent] : [];
}

// Most versions have no public way to read the mode. If this field goes, files will stay whole.
function outermost(suites, ...modes) {
  return suites.find((suite) => modes.includes(suite._parallelMode ?? "serial"));
}

function needs(config, names) {
  const needed = new Set();
  const visit = (name) => {
    for (const project of config.projects.filter((each) => each.name === name)) {
      for (const other of [...(project.dependencies ?? []), project.teardown]) {
        if (other && !needed.has(other)) {
          needed.add(other);
          visit(other);
        }
      }
    }
  };
  if (!process.argv.includes("--no-deps")) names.forEach(visit);
  return needed;
}
