// Writes the static site: node scripts/build-site.js [--meter-only] [--out FOLDER]
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "./run.js";
import { HEADERS } from "./serve.js";

const { values } = parseArgs({
  options: { "meter-only": { type: "boolean" }, out: { type: "string" } },
});
const site = resolve(values.out ?? join(ROOT, "dist"));
const read = (...path) => readFileSync(join(...path), "utf8");

if (values.out && existsSync(site) && readdirSync(site).length > 0) {
  console.error(`${site} is not empty. Name a new folder, so that nothing in it is lost.`);
  process.exit(1);
}
rmSync(site, { recursive: true, force: true });

// Types, recipes and what is bundled or placed elsewhere are of no use to a visitor.
const UNUSED =
  /\.d\.ts$|rebuild$|^pkg\/(node\.js|worker|dist\/(types|decode\.js|teach\.js))$|^www\/(service|headers\.json|settings\.json)$/;
const MODELS = /^models$|teach\.wasm$/;
const pathIn = (folder, file) => relative(folder, file).replaceAll(sep, "/");
for (const path of ["LICENSE", "www", "pkg", "models"]) {
  cpSync(join(ROOT, path), join(site, path), {
    recursive: true,
    filter: (file) =>
      !UNUSED.test(pathIn(ROOT, file)) &&
      !(values["meter-only"] && MODELS.test(pathIn(ROOT, file))),
  });
}

// For hosts that send no headers. It binds the page, though not its worker.
const policy = `<meta http-equiv="Content-Security-Policy" content="${HEADERS["Content-Security-Policy"]}" />`;
// Whatever settings.json says, a site with no models can only be a voice meter.
const mode = values["meter-only"] ? '<meta name="meter-only" />' : "";
for (const page of ["index.html", "embed.html"]) {
  const html = read(ROOT, page).replace(
    /<meta charset.*/,
    (charset) => `${charset}\n    ${policy}${mode}`,
  );
  writeFileSync(join(site, page), html);
}

const files = readdirSync(site, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => pathIn(site, join(entry.parentPath ?? entry.path, entry.name)))
  .filter((path) => !/LICENSE|\.md$/.test(path))
  .sort();
const hash = (path) =>
  `sha256-${createHash("sha256")
    .update(readFileSync(join(site, path)))
    .digest("base64")}`;
const list = {
  hashes: Object.fromEntries(files.map((path) => [path, hash(path)])),
  shell: files.filter((path) => !/\.wasm$|^models\//.test(path)),
};
const serviceWorker = read(ROOT, "www/service/worker.js");
writeFileSync(join(site, "sw.js"), `self.site = ${JSON.stringify(list)};\n${serviceWorker}`);

const settings = read(ROOT, "www/settings.json");
writeFileSync(
  join(site, "settings.json"),
  values["meter-only"] ? settings.replace(/("mode": )".*?"/, '$1"meter"') : settings,
);

// Netlify and Cloudflare Pages read this file.
const lines = Object.entries(HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
writeFileSync(join(site, "_headers"), `/*\n${lines.join("")}`);
