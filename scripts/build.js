// Builds the wasm into pkg/dist, and the static site into dist.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./run.js";
import { buildWasm } from "./wasm.js";

buildWasm(
  ["-p", "undertone-web", "-p", "undertone-web-decode"],
  { undertone: "undertone_web.wasm", decode: "undertone_web_decode.wasm" },
  join(ROOT, "pkg/dist"),
);

const site = join(ROOT, "dist");
rmSync(site, { recursive: true, force: true });
for (const path of ["index.html", "LICENSE", "www", "pkg", "models"]) {
  cpSync(join(ROOT, path), join(site, path), {
    recursive: true,
    // Types and the recipe for the packs are of no use to a visitor.
    filter: (source) => !/(\.d\.ts|rebuild)$/.test(source),
  });
}
