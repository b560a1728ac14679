import { restoreDrafts, saveDrafts, setAddress } from "./drafts.js";
import { all, ask, on, one, replace, tell } from "./fetching.js";
import { follow, refresh } from "./following.js";

// The concept tree. In a crawl's, the address holds which branches are open.
function treeAddress() {
  const address = new URL(location);
  const opened = all(".twisty[aria-expanded=true]").map((button) => button.closest("li").dataset.iri);
  address.searchParams.set("open", "");
  new Set(opened).forEach((iri) => address.searchParams.append("open", iri));
  return address;
}

on("click", ".twisty", async (button) => {
  const item = button.closest("li");
  const opens = button.ariaExpanded !== "true";
  if (one("#concept")) {
    all(".twisty").forEach((each) => each.dataset.url === button.dataset.url && (each.ariaExpanded = String(opens)));
    setAddress(treeAddress());
    return refresh();
  }
  if (!one("ul", item)) {
    const branch = one("ul", await ask(button.dataset.url));
    if (!one("ul", item)) item.append(branch);
  }
  button.ariaExpanded = String(opens);
  one("ul", item).hidden = !opens;
});

on("click", ".more", async (button) => {
  const list = button.closest("ul");
  if (one("#concept")) {
    const [address, place] = [treeAddress(), list.children.length - 1];
    address.searchParams.append("more", list.closest("li")?.dataset.iri ?? "");
    setAddress(address);
    await refresh();
    return one("a", list.children[place])?.focus();
  }
  const items = [...one("ul", await ask(button.dataset.url)).children];
  const shown = new Set([...list.children].map((item) => item.dataset.iri));
  const fresh = items.filter((item) => !item.dataset.iri || !shown.has(item.dataset.iri));
  button.closest("li").replaceWith(...fresh);
  if (fresh.length) one("a, button", fresh[0]).focus();
});

on("click", "[data-chooses]", async (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = treeAddress();
  ["start", "subject"].forEach((name) => address.searchParams.delete(name));
  new URL(link.href).searchParams.forEach((value, name) => address.searchParams.set(name, value));
  setAddress(address, true);
  await refresh();
  one("#concept h1")?.scrollIntoView({ block: "nearest" });
});

// Marks
on("submit", ".marks", async (form, event) => {
  event.preventDefault();
  const mark = event.submitter.value;
  await ask(form.action, { method: "POST", body: new URLSearchParams({ mark }), redirect: "manual" });
  for (const button of all("button", form)) {
    button.ariaPressed = String(button.dataset.mark === mark);
    button.value = button.dataset.mark === mark ? "none" : button.dataset.mark;
  }
  await followNews(`${document.body.dataset.root}/corrections/news`);
  if (one("#live")) await refresh();
});

// Other corrections. A refusal is shown in place, so that nothing typed is lost.
on("submit", "form", async (form, event) => {
  const button = event.submitter;
  if (![form, button].some((each) => each?.hasAttribute("data-corrects"))) return;
  event.preventDefault();
  if (one("main").ariaBusy === "true") return;
  one("main").ariaBusy = "true";
  try {
    const body = new FormData(form, button);
    await ask(button?.getAttribute("formaction") ?? form.action, { method: "POST", body, redirect: "manual" });
    location.reload();
  } finally {
    one("main").ariaBusy = "false";
  }
});

/** Shows what the corrections did, once they have been applied. One question at a time is enough. */
function followNews(url) {
  const news = one("#news");
  const follow = async () => {
    clearTimeout(news.timer);
    if (url) news.textContent = "Learning from your corrections…";
    while (url) {
      const latest = one("#news", await ask(url));
      [news.textContent, url] = [latest.textContent, latest.dataset.poll];
    }
    news.timer = setTimeout(() => (news.textContent = ""), 8000);
  };
  return (news.following ??= follow().finally(() => (news.following = null)));
}

// The review queue's keys
on("keydown", "body", (_, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input, textarea")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  all("[data-key]").find((each) => each.dataset.key.split(" ").includes(key))?.click();
});

// One concept's mentions in a page's text
function pickOut() {
  const picked = new URLSearchParams(location.search).get("concept");
  const wanted = all("[data-concept]").some((chip) => chip.dataset.concept === picked) && picked;
  all("[data-concept]").forEach((chip) => (chip.ariaPressed = String(chip.dataset.concept === wanted)));
  for (const mark of all(".reading mark")) {
    mark.classList.toggle("faded", !!wanted && !mark.dataset.concepts.split(" ").includes(wanted));
  }
}

on("click", "[data-concept]", (chip) => {
  const isPicked = chip.ariaPressed !== "true";
  setAddress(location.pathname + (isPicked ? `?${new URLSearchParams({ concept: chip.dataset.concept })}` : ""));
  pickOut();
  if (isPicked) one(".reading mark:not(.faded)").scrollIntoView({ block: "nearest" });
});

// A dot's neighbours in the graph
function showNeighbours(graph, event) {
  const chosen = event.type.endsWith("out") ? null : event.target.closest("a")?.dataset.dot;
  const near = new Set([chosen]);
  for (const line of all("line", graph)) {
    const ends = line.dataset.ends.split(" ");
    if (ends.includes(chosen)) ends.forEach((end) => near.add(end));
    line.classList.toggle("faded", !!chosen && !ends.includes(chosen));
  }
  all("a", graph).forEach((dot) => dot.classList.toggle("faded", !!chosen && !near.has(dot.dataset.dot)));
}
["mouseover", "mouseout", "focusin", "focusout"].forEach((type) => on(type, ".graph", showNeighbours));

// Suggestions
function countTicks() {
  if (!one("#tick-all")) return;
  const [ticked, offered] = [all("[name=id]:checked").length, all("[name=id]").length];
  one("#ticks output").value = `${ticked} ticked`;
  all("#ticks button").forEach((button) => (button.disabled = !ticked));
  one("#tick-all").checked = ticked === offered;
  one("#tick-all").indeterminate = ticked > 0 && ticked < offered;
}

on("input", "#ticks input, #ticks select", (box) => {
  if (box.closest("details")) one("[name=id]", box.closest("li")).checked = true;
  if (box.id === "tick-all") all("[name=id]").forEach((each) => (each.checked = box.checked));
  countTicks();
});

// The query editor
on("submit", "#editor", async (form, event) => {
  event.preventDefault();
  const sent = formText(form);
  form.hasRun = true;
  if (!(await replace("#answer", form.action, { method: "POST", body: new URLSearchParams(sent) }))) return;
  [form.answered, one("#stale").hidden] = [sent, true];
  one("#answer").classList.toggle("outdated", sent !== formText(form));
});

const formText = (form) => String(new URLSearchParams(new FormData(form)));

on("input", "main[data-version] form", (form) => {
  saveDrafts(form.hasRun); // so that Back returns to the query that was run
  form.hasRun = false;
  if (form.id === "editor") one("#answer").classList.toggle("outdated", form.answered !== formText(form));
});

on("click", ".saved a", (link) => {
  const address = new URL(link.href);
  for (const { name, value } of all("#editor :is([name=concept], [name=since])")) {
    value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
  }
  link.href = address;
});

on("input", "[list=choices]", async (box) => {
  const name = box.value;
  await new Promise((resolve) => setTimeout(resolve, 150)); // for a pause in the typing
  if (name === box.value) await replace("#choices", `${box.list.dataset.url}?${new URLSearchParams({ name })}`);
});

on("keydown", "#editor", (form, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

for (const chosen of all(".tree [aria-current], .saved [aria-current]")) {
  const list = chosen.closest("nav");
  const depth = chosen.getBoundingClientRect().bottom - list.getBoundingClientRect().top;
  if (depth > list.clientHeight) list.scrollTop = depth - list.clientHeight / 2;
}

function restore() {
  restoreDrafts();
  countTicks();
  pickOut();
}
addEventListener("refreshed", restore);
if (one("[data-address]")) setAddress(one("[data-address]").dataset.address);
restore();
if (one("#editor:not([data-waits])") && !one("#answer *")) one("#editor").requestSubmit();
if (one("#news")) followNews(one("#news").dataset.poll).catch((error) => tell(error.message));
follow();
