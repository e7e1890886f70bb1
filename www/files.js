// Files, into the page and out of it.
import { button, element } from "../pkg/ui/dom.js";

/**
 * Any file may be chosen, because formats are told apart by content and not by name.
 * @param {string} text
 * @param {(files: File[]) => unknown} take
 */
export function filePicker(text, take) {
  const input = element("input", { type: "file", multiple: "", hidden: "" });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Choosing the same file again would otherwise be no change.
    input.value = "";
    take(files);
  });
  return element(
    "span",
    {},
    button(text, () => input.click()),
    input,
  );
}

/**
 * @param {HTMLElement} zone
 * @param {(files: File[]) => unknown} take
 */
export function acceptDrops(zone, take) {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take([...(event.dataTransfer?.files ?? [])]);
    });
  }
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function offerFile(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  // The browser may ask where to save it before it reads the file.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

// A file that misses its zone would otherwise be opened in place of the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
