// Times our code beside its peers in one Chromium run. The peers live in the build folder only.
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../scripts/chromium.js";
import { npm, ROOT } from "../scripts/run.js";
import { serve } from "../scripts/serve.js";
import { buildWasm, TARGET_DIR } from "../scripts/wasm.js";

const MEYDA = "meyda@5.6.3";

const site = join(TARGET_DIR, "bench");
buildWasm(
  ["-p", "undertone-web", "--example=contours"],
  { contours: "examples/contours.wasm" },
  site,
);
if (!existsSync(join(site, "node_modules/meyda"))) {
  npm(["install", "--prefix", site, "--no-save", "--ignore-scripts", MEYDA]);
}
cpSync(join(ROOT, "bench/page.js"), join(site, "page.js"));
writeFileSync(
  join(site, "index.html"),
  '<!doctype html><script src="node_modules/meyda/dist/web/meyda.min.js"></script>',
);

const server = await serve(site);
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(server.url);
  const { seconds, rounds, ours, meyda } = await page.evaluate(async () =>
    (await import("/page.js")).timeContours(),
  );
  const row = (name, { ms, frames }) =>
    console.log(`${name.padEnd(42)}${ms.toFixed(2).padStart(7)} ms  ${frames} frames`);
  console.log(`Chromium ${browser.version()}, ${cpus()[0].model}`);
  console.log(`${seconds} s of sound, median of ${rounds} interleaved rounds`);
  row("Undertone: 16 contours, with pitch", ours);
  row(`${MEYDA}: MFCC, RMS, zero crossings`, meyda);
  console.log(`Undertone is ${(meyda.ms / ours.ms).toFixed(1)} times as fast.`);
} finally {
  await browser.close();
  server.close();
}
