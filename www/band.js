/** @import { App } from "./app.js" */
import { button, element } from "../pkg/ui/dom.js";

/**
 * Stays at the top of every view while the microphone is on, with the one Stop button.
 * @param {App} app
 */
export function band({ listener, language, say, banners }) {
  const state = element("span", { class: "state" });
  const stop = button(say("stop"), () => listener.stop());
  const strip = element("div", { class: "band", hidden: "" }, state, stop);
  listener.addEventListener("statechange", ({ detail }) => {
    const [hadFocus, begins] = [document.activeElement === stop, strip.hidden];
    state.textContent = language.find(`state.${detail}`) ?? "";
    document.title = detail === "idle" ? "Undertone" : `${state.textContent} – Undertone`;
    document.body.dataset.state = detail;
    strip.hidden = detail === "idle";
    if (begins && listener.wanted) stop.focus();
    // After the views have heard of it too, and shown their buttons.
    if (hadFocus && strip.hidden) queueMicrotask(focusFirstButton);
  });
  return element("aside", { class: "top", "aria-label": say("device.title") }, strip, banners);
}

function focusFirstButton() {
  const buttons = [...document.querySelectorAll("main button, nav button")].toSorted(
    (a, b) => Number(b.matches(".start *")) - Number(a.matches(".start *")),
  );
  /** @type {HTMLElement[]} */ (buttons).find((own) => own.offsetParent)?.focus();
}
