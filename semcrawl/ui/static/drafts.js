// What is typed or ticked survives Back and a reload. A [data-addressed] form has it in the address too.
import { all, on, one } from "./fetching.js";

const MAX_ADDRESS = 60_000; // characters; a longer draft is only in the browser's history
const FIELDS = "main[data-version] :is(input, textarea, select)[name]:not([type=hidden], [type=file])";

const keyOf = (field) => field.id || field.name;
const isAddressed = (field) => field.form.hasAttribute("data-addressed");
const usual = (field) => field.defaultValue ?? (one("[selected]", field) ?? field[0]).value;
let shown = location.search;
let retry;

/** Changes the address with no reload. With `isNew`, Back returns to the one before. */
export function setAddress(address, isNew = false, draft = history.state) {
  history[isNew ? "pushState" : "replaceState"](draft, "", address);
  shown = location.search;
}

export function saveDrafts(isNew = false) {
  const [draft, address] = [new URLSearchParams(), new URL(location)];
  all(FIELDS).filter(isAddressed).forEach((field) => address.searchParams.delete(keyOf(field)));
  for (const field of all(FIELDS)) {
    const isGiven = isAddressed(field) && field.type === "text" && field.value; // its default may be from the address
    if (field.type === "checkbox" ? !field.checked : field.value === usual(field) && !isGiven) continue;
    draft.append(keyOf(field), field.value);
    if (isAddressed(field)) address.searchParams.append(keyOf(field), field.value);
  }
  clearTimeout(retry);
  try {
    setAddress(address.href.length > MAX_ADDRESS ? location.href : address, isNew, String(draft));
  } catch {
    retry = setTimeout(saveDrafts, 1000, isNew); // Safari allows fewer changes than a typist makes
  }
}

export function restoreDrafts() {
  for (const field of all(FIELDS)) {
    const draft = new URLSearchParams(history.state ?? (isAddressed(field) ? location.search : ""));
    const value = draft.get(keyOf(field)) ?? usual(field);
    if (field.type === "checkbox") field.checked = draft.getAll(keyOf(field)).includes(field.value);
    else if (field.value !== value) field.value = value;
    if (draft.has(keyOf(field))) field.closest("details")?.setAttribute("open", "");
  }
}

// What was sent belongs to the next page, and this one's box must go on matching its own results.
on("submit", "form:not([method=post])", () => setAddress(location.href, false, null));
addEventListener("popstate", () => location.search === shown || location.reload());
all("form").forEach((form) => (form.autocomplete = "off")); // or the browser would restore it otherwise
