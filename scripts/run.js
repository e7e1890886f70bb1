import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program in the repository's root, and exits as it does if it fails. */
export function run(program, parameters) {
  const { status, error } = spawnSync(program, parameters, { cwd: ROOT, stdio: "inherit" });
  if (error) console.error(`Could not run ${program} (${error.code}). Is it installed?`);
  if (status !== 0) process.exit(status ?? 1);
}

/** npm itself is a batch file on Windows, but it tells its scripts where its JavaScript is. */
export function npm(parameters) {
  run(process.execPath, [process.env.npm_execpath, ...parameters]);
}

/** Whether `output` is missing, or older than any of the `inputs`. */
export function isStale(output, ...inputs) {
  const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  return modified(output) < Math.max(...inputs.map(modified));
}
