// What works on every page: shortcut keys, the theme, search by upload, and the console's Run key.
import { hasModifier, isTyping, on, one, toast } from "./page.js";

on("keydown", "body", (_, event) => {
  if (hasModifier(event)) return;
  if (isTyping(event)) {
    if (event.key === "Escape" && event.target.ariaExpanded !== "true") event.target.blur();
    return;
  }
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const target = one(`[data-key="${CSS.escape(key)}"]`);
  if (!target || (event.repeat && target.matches("button"))) return;
  event.preventDefault();
  if (target.matches("input")) {
    target.focus();
    target.select();
  } else {
    target.click();
  }
});

on("click", "#theme", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  // A choice that agrees with the system goes back to following it.
  document.cookie = `theme=${theme}; path=/; samesite=lax; max-age=${theme === system ? 0 : 3e7}`;
});

function upload() {
  toast("Looking at your photo…");
  one("#upload").submit();
}

const carriesFiles = (event) => one("#upload") && event.dataTransfer.types.includes("Files");

// Or choosing the same file again, after Back, would be no change.
addEventListener("pageshow", () => one("#upload")?.reset());
on("change", "#upload input", (input) => input.files.length && upload());
on("dragover", "body", (body, event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  body.classList.add("dropping");
});
on("dragleave", "body", (body) => body.classList.remove("dropping"));
on("drop", "body", (body, event) => {
  body.classList.remove("dropping");
  if (!carriesFiles(event)) return;
  event.preventDefault();
  one("#upload input").files = event.dataTransfer.files;
  upload();
});

on("keydown", "#console textarea", (field, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form.requestSubmit();
});

on("click", "[data-print]", () => print());
