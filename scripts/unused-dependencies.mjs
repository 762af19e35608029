// Fails if a crate or an npm package is declared, and nothing that declares it names it.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(join(dirname(fileURLToPath(import.meta.url)), ".."));

const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const occurs = (pattern, ...paths) =>
  spawnSync("git", ["grep", "--untracked", "-qE", pattern, "--", ...paths]).status === 0;

function unusedCrates() {
  const { packages } = JSON.parse(
    execFileSync("cargo", ["metadata", "--format-version=1", "--no-deps"]),
  );
  const unused = packages.flatMap(({ name: owner, dependencies, manifest_path, targets }) => {
    const sources = [join(dirname(manifest_path), "*.rs"), ...targets.map(({ src_path }) => src_path)];
    return dependencies
      .filter(({ name }) => !occurs(`\\b${name.replaceAll("-", "_")}(::|;)`, ...sources))
      .map(({ name }) => `${owner}: ${name}`);
  });
  const inherited = packages.flatMap(({ dependencies }) => dependencies.map(({ name }) => name));
  const [, shared] = /\[workspace\.dependencies\]\n(.*?)\n\[/s.exec(readFileSync("Cargo.toml", "utf8"));
  const offered = shared.match(/^[\w-]+(?= =)/gm);
  return [...unused, ...offered.filter((name) => !inherited.includes(name))];
}

function unusedPackages() {
  const { dependencies, devDependencies, scripts } = json("web/package.json");
  const { packages } = json("web/package-lock.json");
  const names = Object.keys({ ...dependencies, ...devDependencies });
  const locked = (name) => packages[`node_modules/${name}`];
  const programs = Object.values(scripts).map((command) => command.split(" ")[0]);
  const used = names.filter(
    (name) =>
      occurs(`"${name}["/]`, "web", ":!web/package*.json") ||
      programs.some((program) => locked(name).bin?.[program]),
  );
  const peers = used.flatMap((name) => Object.keys(locked(name).peerDependencies ?? {}));
  const needed = [...used, ...peers, "node"];
  return names.filter((name) => !needed.includes(name.replace("@types/", "")));
}

const unused = [...unusedCrates(), ...unusedPackages()];
if (unused.length) {
  console.error(`Unused dependencies:\n${unused.join("\n")}`);
  process.exit(1);
}
