/** @import { Explanation } from "../../pkg/index.js" */
/** @import { Feature } from "../../pkg/types.js" */
/** @import { App } from "../app.js" */
import { MODEL_NAMES } from "../../pkg/facts.js";
import { element, setText } from "../../pkg/ui/dom.js";
import { Bars } from "../../pkg/ui/meter.js";
import { card, soft } from "../controls.js";

/** Three seconds of the spectrogram, which is drawn at twice its size to keep the numbers sharp. */
const PICTURE_WIDTH = 300;
const SCALE = 2;

/**
 * Each model's own answer, and the working of the papers' three.
 * @param {App} app
 */
export function howView(app) {
  const { listener, language, say } = app;
  const cards = MODEL_NAMES.map((model) => {
    const [bars, working] = [new Bars(language), element("div", { class: "stack working" })];
    const whole = card(say(`how.${model}`), bars.element, working);
    whole.hidden = true;
    return { model, bars, working, whole };
  });
  const age = soft(say("how.waiting"));
  const canvas = element("canvas", { role: "img", "aria-label": say("how.picture") });
  const legend = element("p", { class: "caption", "aria-hidden": "true" }, say("how.picture"));
  /**
   * When the speech that is shown was heard.
   * @type {Date | undefined}
   */
  let heardAt;

  const isShown = () => app.view === "how" && !document.hidden;

  /** The last speech stays up through a pause, so that there is time to read it. */
  function showAsEarlier() {
    setText(age, heardAt ? say("how.earlier", language.timeOfDay(heardAt)) : say("how.waiting"));
  }

  /** Nothing is explained while the view is away, so what it showed is no longer the last speech. */
  function clear() {
    heardAt = undefined;
    showAsEarlier();
    for (const { whole, working } of cards) {
      whole.hidden = true;
      working.replaceChildren();
    }
  }

  function ask() {
    listener.current?.setExplaining(isShown());
    if (!isShown()) clear();
  }
  app.addEventListener("viewchange", ask);
  app.addEventListener("packchange", clear);
  document.addEventListener("visibilitychange", ask);
  listener.onChange(() => {
    ask();
    if (listener.state === "starting") clear();
    else showAsEarlier();
  });

  listener.addEventListener("reading", ({ detail: { models, emotion } }) => {
    if (!isShown()) return;
    if (!emotion) return showAsEarlier();
    heardAt = new Date();
    setText(age, say("how.now"));
    for (const { model, bars, whole } of cards) {
      whole.hidden = !models[model];
      bars.show(listener.current?.labels ?? [], models[model]);
    }
  });
  listener.addEventListener("explanation", ({ detail: { cep, knn, bovw } }) => {
    if (!isShown()) return;
    const drawn = {
      cep: cep && [bracket(app, cep)],
      knn: knn && [neighbours(app, knn)],
      bovw: bovw && [paint(canvas, bovw), legend, words(app, bovw)],
      neural: null,
    };
    for (const { model, working } of cards) working.replaceChildren(...(drawn[model] ?? []));
  });

  const grid = element("div", { class: "models" }, ...cards.map(({ whole }) => whole));
  return element("div", { class: "stack" }, element("p", {}, say("how.lead")), age, grid);
}

/**
 * @param {App} app
 * @param {NonNullable<Explanation["cep"]>} rounds
 */
function bracket({ language, say }, rounds) {
  /** @param {string} part */
  const word = (part) => language.find(`feature.${part}`) ?? part;
  /** @param {Feature} feature */
  const name = ({ statistic, contour, change }) =>
    say(
      "feature.name",
      word(statistic),
      change ? say("feature.change", word(contour)) : word(contour),
    );
  const items = rounds.map(({ winner, loser, probability, features, featureCount }) => {
    const [won, lost] = [winner, loser].map((label) => language.label(label));
    return element(
      "li",
      { "data-label": winner },
      element("strong", {}, say("how.round", won, lost, language.percent(probability))),
      element("small", {}, say("how.features", featureCount, features.map(name).join("; "))),
    );
  });
  return element("ol", { class: "bracket" }, ...items);
}

/**
 * @param {App} app
 * @param {NonNullable<Explanation["knn"]>} nearest
 */
function neighbours({ language, say }, nearest) {
  const items = nearest.map(({ label, distance }) =>
    element(
      "li",
      { "data-label": label },
      element("strong", {}, language.label(label)),
      element("small", {}, say("how.distance", language.number(distance))),
    ),
  );
  return element("ol", { class: "neighbours" }, ...items);
}

/**
 * @param {App} app
 * @param {NonNullable<Explanation["bovw"]>} picture
 */
function words({ say }, picture) {
  const items = picture.words.map(({ number, places }) =>
    element("li", {}, say("how.word", number, places.length)),
  );
  return element("ol", { class: "soft words" }, ...items);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {NonNullable<Explanation["bovw"]>} picture
 */
function paint(canvas, { width, height, pixels, words }) {
  Object.assign(canvas, { width: SCALE * PICTURE_WIDTH, height: SCALE * height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
  context.scale(SCALE, SCALE);
  context.drawImage(canvas, 0, 0, width, height, 0, 0, width, height);
  Object.assign(context, {
    font: "bold 8px sans-serif",
    textAlign: "center",
    textBaseline: "middle",
  });
  for (const [index, { places }] of words.entries()) {
    for (const [x, y] of places) {
      context.fillStyle = "#0b3b4a";
      context.fillRect(x - 3.5, y - 3.5, 7, 7);
      context.fillStyle = "#ffffff";
      context.fillText(String(index + 1), x, y + 0.5);
    }
  }
  return canvas;
}
