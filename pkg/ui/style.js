// The look that the page and the element share. It is a constructed sheet, because a strict
// Content-Security-Policy refuses a <style> element.

const COLOURS = {
  background: ["#ffffff", "#1a2224"],
  text: ["#1d2628", "#e9edec"],
  soft: ["#525e61", "#a6b3b3"],
  line: ["#dcd9d0", "#303c40"],
  track: ["#eceae3", "#283235"],
  accent: ["#1f6f6b", "#7fd0c6"],
  "on-accent": ["#ffffff", "#0d2523"],
  warning: ["#7a3a0c", "#f6d3a6"],
  "warning-ground": ["#fcefdc", "#3a2a14"],
};

const TINTS = {
  anger: ["#bf4433", "#f28b7a"],
  boredom: ["#77705f", "#bdb5a1"],
  disgust: ["#5f7d22", "#abca6b"],
  fear: ["#7857b8", "#b8a0ee"],
  happiness: ["#9a6400", "#efc05a"],
  neutral: ["#3a766b", "#86c4b7"],
  sadness: ["#3a6cb5", "#88b2f0"],
};

/** @param {number} scheme 0 for light, 1 for dark. */
const palette = (scheme) =>
  Object.entries({ ...COLOURS, ...TINTS })
    .map(([name, values]) => `--${name}: var(--undertone-${name}, ${values[scheme]});`)
    .join("");

const CSS = `
:root, :host { ${palette(0)} }
@media screen and (prefers-color-scheme: dark) { :root, :host { ${palette(1)} } }
${Object.keys(TINTS)
  .map((label) => `[data-label="${label}"] { --tint: var(--${label}); }`)
  .join("")}

* { box-sizing: border-box; }
[hidden] { display: none !important; }
p, ul { margin: 0; }
:focus-visible { outline: 3px solid var(--text); outline-offset: 2px; }

button {
  min-height: max(2.6em, 44px); padding: 0.4em 1.2em; border: 1.5px solid var(--accent); border-radius: 1.5em;
  font: inherit; font-weight: 600; color: var(--accent); background: transparent; cursor: pointer;
}
button.primary { color: var(--on-accent); background: var(--accent); }
button:hover:enabled { box-shadow: 0 0 0 1.5px var(--accent); }
button:disabled { opacity: 0.5; cursor: default; }
.buttons { display: flex; flex-wrap: wrap; gap: 0.6em; align-items: center; }
.start button { flex: 1 1 11em; min-height: 3.1em; padding-inline: 0.5em; }

.notice { display: grid; gap: 1em; }
.notice ul { display: grid; gap: 0.45em; padding-left: 1.1em; }
.notice li::marker { color: var(--accent); }
.law { font-size: 0.82em; color: var(--soft); }

.problem:empty, .hint:empty { position: absolute; }
.problem p, .hint:not(:empty) {
  padding: 0.6em 1em; border-radius: 0.7em; overflow-wrap: anywhere;
  color: var(--warning); background: var(--warning-ground);
}
.problem { display: grid; gap: 0.4em; }
.problem p { display: flex; gap: 0.6em; align-items: center; justify-content: space-between; }
.problem button { border-color: currentcolor; color: inherit; }
.problem p > button { flex: none; width: 44px; min-height: 44px; padding: 0; }
.problem span button { display: block; margin-top: 0.4em; }
.problem small { display: block; }
.problem a { color: inherit; font-weight: 600; }

.display { display: flex; flex-wrap: wrap; gap: 1.2em 1.6em; align-items: center; }
.display > * { min-width: 0; }
.display > .words { flex: 2 1 10.5em; }
.caption { font-size: 0.78em; line-height: 1.35; color: var(--soft); }
#verdict {
  min-height: 1.15em; font-size: 2.2em; font-weight: 650; line-height: 1.15; letter-spacing: -0.02em;
  color: var(--tint, var(--text)); overflow-wrap: anywhere;
}
.explanation { min-height: 3em; margin-top: 0.4em; font-size: 0.9em; color: var(--soft); }
.mood { min-height: 1.5em; font-weight: 600; }

.bars { display: grid; gap: 0.35em; }
#headline { flex: 3 1 15em; gap: 0.6em; }
.meter {
  display: grid; grid-template-columns: 6.5em 1fr 3em; gap: 0 0.6em; align-items: center;
  color: var(--soft);
}
/* Only the default pack has a plane, and other packs' labels may be longer. */
#headline:has(+ .plane[hidden]) .meter { grid-template-columns: 7.8em 1fr 3em; }
.meter.leading { font-weight: 650; color: var(--text); }
.name { overflow-wrap: anywhere; }
.figure { font-variant-numeric: tabular-nums; text-align: end; }
.track { height: 0.85em; overflow: hidden; border-radius: 1em; background: var(--track); }
.fill { display: block; height: 100%; border-radius: inherit; background: var(--tint, var(--accent)); }
.unsure .fill { background: var(--soft); }

.plane {
  flex: 2 1 10em; display: grid; grid-template: auto auto auto / 1.5em minmax(0, 1fr) 1.5em;
  max-width: 14em; margin-inline: auto; place-items: center; color: var(--soft);
}
.plane > span { font-size: 0.78em; }
[data-side="arousal.high"] { grid-area: 1 / 2; }
[data-side="arousal.low"] { grid-area: 3 / 2; }
[data-side="valence.low"] { grid-area: 2 / 1; writing-mode: vertical-rl; rotate: 180deg; }
[data-side="valence.high"] { grid-area: 2 / 3; writing-mode: vertical-rl; }
.ground {
  grid-area: 2 / 2; position: relative; width: 100%; aspect-ratio: 1; border-radius: 0.8em;
  --axis: linear-gradient(var(--line), var(--line));
  background: var(--axis) center / 2px 100% no-repeat, var(--axis) center / 100% 2px no-repeat, var(--track);
}
.point {
  position: absolute; width: 1.1em; height: 1.1em; border-radius: 50%; translate: -50% -50%;
  background: var(--tint, var(--text));
}
.trail .point { scale: 0.55; }

.voice { flex: 1 1 100%; display: flex; flex-wrap: wrap; gap: 0.5em 2em; }
.voice .caption { flex: 1 1 100%; }
/* The gauges stand all in one row, or else each in its own. */
.voice .meter { flex: 1 1 calc((34em - 100%) * 999); grid-template-columns: 1fr auto; gap: 0.25em; font-size: 0.9em; }
.voice .figure { font-weight: 650; color: var(--text); }
.voice .track { grid-area: 2 / 1 / 3 / 3; position: relative; height: 0.7em; overflow: visible; }
.voice .track::before {
  content: ""; position: absolute; inset: 0 33.3%; border-radius: inherit; opacity: 0.4; background: var(--accent);
}
.voice .fill { position: relative; background: none; }
.voice .fill::after {
  content: ""; position: absolute; inset: -0.3em -0.3em -0.3em auto; width: 0.6em; border-radius: 1em;
  background: var(--text);
}
.voice [data-zone=""] .fill { visibility: hidden; }
.display[data-mode="meter"] :is(#headline, .mood, .plane) { display: none; }
.display[data-mode="meter"] .voice { flex: 2 1 16em; row-gap: 1em; }
.display[data-mode="meter"] .voice .meter { flex-basis: 100%; font-size: 1.1em; }

.strip { flex: 1 1 100%; display: grid; grid-template: 1fr auto / minmax(0, 1fr); gap: 0.2em; }
.strip .caption { display: flex; justify-content: space-between; }
.marks {
  display: flex; align-items: center; justify-content: flex-end; height: 2.6em; overflow: hidden;
  border-radius: 0.5em; background: var(--track);
}
.marks span { flex: 0 0 calc(100% / 240); min-height: 1px; opacity: 0.25; background: var(--soft); }
.marks [data-heard="unsure"] { opacity: 0.65; }
.marks [data-heard="speech"] { opacity: 1; background: var(--tint, var(--accent)); }
.marks [data-heard="raised"] { opacity: 1; background: var(--warning); }

/* One reading's length, so that the bars glide from each to the next. */
@media (prefers-reduced-motion: no-preference) {
  .fill { transition: translate 0.25s linear, background-color 0.25s; }
  .ground > .point { transition: left 0.25s linear, top 0.25s linear, background-color 0.25s; }
}
@media (forced-colors: active) {
  .track, .ground, .marks { border: 1px solid; }
  .bars .fill, .voice .fill::after, .voice .track::before, .point, .marks span {
    forced-color-adjust: none; background: Highlight !important;
  }
}`;

/** @param {string} [more] */
export function styleSheet(more = "") {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(CSS + more);
  return sheet;
}
