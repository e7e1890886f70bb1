// The mark depends on the answer alone.
const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const [answer, , mark] = /** @type {HTMLInputElement[]} */ ([...form.elements]);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  mark.value = ["3/4", "0.75"].includes(answer.value.replaceAll(" ", "")) ? "Right" : "Not yet";
});
