// Installs what a fresh clone lacks. It may import no npm package.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isStale, npm, ROOT, run } from "./run.js";

if (isStale(join(ROOT, "node_modules/.package-lock.json"), join(ROOT, "package-lock.json"))) {
  npm(["ci", "--include=dev", "--ignore-scripts"]);
}

// Asking rustc first spares those whose Rust came with the target but without rustup.
const target = "wasm32-unknown-unknown";
const libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", target]);
if (!existsSync(String(libraries).trim())) run("rustup", ["target", "add", target]);
