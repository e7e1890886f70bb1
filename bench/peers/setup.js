// Fetches the peers into the build folder. Neither the package nor the tests know of them.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isStale, npm, ROOT, run } from "../../scripts/run.js";

const PACKAGES = ["meyda@5.6.3", "onnxruntime-web@1.31.1"];

export function setUpPeers(folder, site) {
  if (!existsSync(join(site, "node_modules/onnxruntime-web"))) {
    npm(["install", "--prefix", site, "--no-save", "--ignore-scripts", ...PACKAGES]);
  }
  const [script, stamp] = [join(ROOT, "bench/peers/export.py"), join(site, "exported")];
  if (!isStale(stamp, script)) return;
  const venv = join(folder, "python");
  const python = join(venv, process.platform === "win32" ? "Scripts" : "bin", "python");
  if (!existsSync(venv)) run("python3", ["-m", "venv", venv]);
  run(python, ["-m", "pip", "install", "-q", "--no-compile", "-r", "bench/peers/requirements.txt"]);
  run(python, [script, site]);
  writeFileSync(stamp, "");
}
