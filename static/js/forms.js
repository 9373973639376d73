// A double click submits a form once. One with a `data-method` goes to the JSON API, and the page
// is drawn again.
import { isRepeat, on, redraw, sendJson, toast } from "./page.js";

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  return field.type === "number" ? field.valueAsNumber : field.value;
}

on("click", "form button", (_, event) => isRepeat(event) && event.preventDefault());

on("submit", "form[data-method]", async (form, event) => {
  event.preventDefault();
  const { method, body = "{}", confirm: question, done, then } = form.dataset;
  if (form.ariaBusy || (question && !confirm(question))) return;
  const fields = [...form.elements].filter(({ name }) => name).map((field) => [field.name, valueOf(field)]);
  form.ariaBusy = "true";
  try {
    await sendJson(method, form.action, { ...JSON.parse(body), ...Object.fromEntries(fields) });
    if (then) location.assign(then);
    else await redraw();
    if (done) toast(done);
  } finally {
    form.ariaBusy = null;
  }
});

on("change", "[data-submits]", (field) => field.form.requestSubmit());
on("focusin", "[data-copy]", (field) => field.select());
