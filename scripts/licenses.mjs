// Prints the licence of every package that goes into the binary, with its notices, and fails if
// one is not among those that an MIT-licensed program may be distributed with.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ALLOWED = new Set([
  "0BSD",
  "Apache-2.0",
  "Apache-2.0 WITH LLVM-exception",
  "BSD-2-Clause",
  "BSD-3-Clause",
  "BSL-1.0",
  "CC0-1.0",
  "CDLA-Permissive-2.0",
  "ISC",
  "MIT",
  "MIT-0",
  "MPL-2.0",
  "OFL-1.1",
  "Unicode-3.0",
  "Unlicense",
  "Zlib",
]);

/** Evaluates an SPDX expression, from its innermost brackets outward. */
function isAllowed(expression) {
  const inner = /\(([^()]*)\)/;
  if (inner.test(expression))
    return isAllowed(
      expression.replace(inner, (_, part) => (isAllowed(part) ? "MIT" : "no")),
    );
  return expression
    .split(/ OR |\//)
    .some((all) => all.split(" AND ").every((one) => ALLOWED.has(one.trim())));
}

const run = (program, ...rest) =>
  execFileSync(program, rest, { encoding: "utf8", maxBuffer: 1 << 28 });

const [, host] = /^host: (.*)$/m.exec(run("rustc", "-vV"));
const metadata = JSON.parse(
  run("cargo", "metadata", "--format-version=1", "--filter-platform", host),
);

const crates = metadata.packages
  .filter(({ source }) => source)
  .map(({ name, version, license, manifest_path }) => ({
    name: `${name} ${version}`,
    license,
    folder: dirname(manifest_path),
  }));

// The page's packages are wherever the last build installed them.
const builds = join(metadata.target_directory, "release", "build");
const installs = (existsSync(builds) ? readdirSync(builds) : [])
  .map((build) => join(builds, build, "out", "web"))
  .concat("web");
const { packages } = JSON.parse(readFileSync("web/package-lock.json", "utf8"));
const modules = Object.entries(packages)
  .filter(([path, { dev }]) => path && !dev)
  .map(([path, { version, license }]) => ({
    name: `${path.split("node_modules/").at(-1)} ${version}`,
    license,
    folder: installs.map((web) => join(web, path)).find(existsSync),
  }));

// The parser's weights are a fine-tuned copy of this model's.
const model = {
  name: "sentence-transformers/all-MiniLM-L6-v2, fine-tuned",
  license: "Apache-2.0",
};

for (const { name, license, folder } of [model, ...crates, ...modules]) {
  console.log(`${"=".repeat(80)}\n${name}: ${license}\n`);
  for (const file of folder ? readdirSync(folder, { withFileTypes: true }) : [])
    if (file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
      console.log(readFileSync(join(folder, file.name), "utf8"));
  if (!isAllowed(license ?? "")) {
    console.error(`${name} has the licence ${license}, which is not allowed.`);
    process.exitCode = 1;
  }
}
