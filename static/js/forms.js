// Sends a form that has a `data-method` to the JSON API, and draws the page again.
import { on, redraw, sendJson, toast } from "./page.js";

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  return field.type === "number" ? field.valueAsNumber : field.value;
}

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
