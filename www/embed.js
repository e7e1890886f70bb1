// The form for an iframe. It sends no message to the page around it.
import { UndertoneMeter } from "../pkg/element.js";
import { withSettings } from "./settings.js";

withSettings(({ pack, models }, language, main) => {
  const meter = new UndertoneMeter();
  meter.setAttribute("pack", pack);
  meter.setAttribute("models", models.join(" "));
  meter.lang = language.code;
  main.append(meter);
});
