// The start page, and the bar that controls a crawl.
import { all, ask, fetchPage, on, one, patch, replace, tell } from "./fetching.js";

const MILLISECONDS_BETWEEN_LOOKS = 1200;

/** Keeps a part of the page current. When its stage changes, the whole page is out of date. */
async function follow(part) {
  for (let problem = ""; ; ) {
    const began = Date.now();
    try {
      if (!document.hidden) {
        const fresh = one(`#${part.id}`, await fetchPage(part.dataset.follows || location.href));
        if (!fresh || fresh.dataset.stage !== part.dataset.stage) return location.reload();
        patch(part, fresh);
        if (problem) tell((problem = ""));
      }
    } catch (error) {
      tell((problem = error.message));
    }
    const pause = Math.max(MILLISECONDS_BETWEEN_LOOKS, 2 * (Date.now() - began)); // large crawls take long to count
    await new Promise((resolve) => setTimeout(resolve, Math.min(pause, 10_000)));
  }
}

function formData(form, button) {
  const data = new FormData(form, button);
  data.delete("file");
  return data;
}

// A refusal is shown in the form, so that nothing typed is lost.
on("submit", "[data-sends]", async (form, event) => {
  event.preventDefault();
  if (form.isSending) return;
  const place = one(".problem[role=alert]", form);
  [form.isSending, form.ariaBusy] = [true, "true"];
  try {
    const page = await ask(form.action, { method: "POST", body: formData(form, event.submitter) });
    if (!page.redirectedTo) return patch(one("#activity"), one("#activity", page));
    location.assign(page.redirectedTo);
    await new Promise((resolve) => addEventListener("pageshow", resolve)); // or a second click would start a second crawl
  } catch (error) {
    if (!place) throw error;
    [place.hidden, place.textContent] = [false, error.message];
    place.scrollIntoView({ block: "nearest" });
  } finally {
    [form.isSending, form.ariaBusy] = [false, null];
  }
});

// Seeds from a file or a search join those in the box, where they can be read and changed.
async function addSeeds(control) {
  const [box, news, body] = [control.form.seeds, one("#seeds-news"), formData(control.form)];
  if (news.isWaiting || control.files?.length === 0) return;
  if (control.files) body.set("file", control.files[0]);
  [news.isWaiting, news.className, news.textContent] = [true, "quiet", control.files ? "Reading…" : "Searching. This can take half a minute…"];
  try {
    const found = one("pre", await ask(control.dataset.addsSeeds, { method: "POST", body })).textContent.split("\n");
    const held = new Set(box.value.split("\n").filter((line) => line.trim()));
    const added = found.filter((url) => !held.has(url));
    box.value = [...held, ...added].join("\n");
    news.textContent = `Added ${added.length.toLocaleString("en")}. Delete any that you don't want.`;
  } catch (error) {
    [news.className, news.textContent] = ["problem", error.message];
  }
  news.isWaiting = false;
  if (control.files) control.value = "";
}
on("change", "input[data-adds-seeds]", addSeeds);
on("click", "button[data-adds-seeds]", addSeeds);

// Branches. The ticked ones are listed above the tree, and kept in the address.
function showTicks() {
  const ticked = new Set(all("#ticked :checked").map((box) => box.value));
  all("#outline [name=root]").forEach((box) => (box.checked = ticked.has(box.value)));
  return ticked;
}

on("change", "#branches [name=root]", (box) => {
  const twin = all("#ticked input").find((each) => each.value === box.value);
  if (twin) twin.checked = box.checked;
  else one("#ticked").append(box.closest("label").cloneNode(true));
  if (twin && twin !== box && !box.checked) twin.closest("label").remove();
  const address = new URL(location);
  address.searchParams.delete("root");
  showTicks().forEach((iri) => address.searchParams.append("root", iri));
  history.replaceState(null, "", address);
});

on("submit", "#finder", async (form, event) => {
  event.preventDefault();
  await replace("#outline", `${form.action}?${new URLSearchParams(new FormData(form))}`);
});
on("input", "#finder [type=search]", (box) => box.value || box.form.requestSubmit());

on("click", "[data-copies]", async (button) => {
  await navigator.clipboard.writeText(button.dataset.copies);
  button.textContent = "Copied";
});

if (one("#outline")) new MutationObserver(showTicks).observe(one("#outline"), { childList: true, subtree: true });
all("[data-follows]").forEach(follow);
