// When the crawl changes, a [data-live] view follows it, and any other says that it is out of date.
// A [data-refresh] view is fetched again whatever the crawl does.
import { fetchPage, on, one, patch, tell } from "./fetching.js";

const MILLISECONDS_BETWEEN_LOOKS = 1500;
const main = one("main");
const asServed = main.innerHTML;
let latest;

/** Shows `#live` as it now is at the present address. */
export async function refresh() {
  const turn = (latest = Symbol());
  const page = await fetchPage(location.href);
  if (turn !== latest) return; // a later click has taken over
  patch(one("#live"), one("#live", page));
  [document.title, main.dataset.version] = [page.title, one("main", page).dataset.version];
  one("#stale").hidden = true;
  dispatchEvent(new Event("refreshed"));
}

async function catchUp() {
  const version = (await fetchPage(`${document.body.dataset.root}/version`)).body.textContent;
  if (one("#answer")) {
    // A query may be slow, so only its user runs it again.
    one("#stale").hidden = (one("#answer data")?.value ?? version) === version;
  } else if (one("#live[data-refresh]") || (version !== main.dataset.version && one("#stale").hidden)) {
    const compare = async () => {
      one("#stale").hidden = one("main", await fetchPage(location.href)).innerHTML === asServed;
      main.dataset.version = version;
    };
    // What the view was of may be gone.
    await (one("#live[data-live], #live[data-refresh]") ? refresh() : compare()).catch(() => (one("#stale").hidden = false));
  }
}

export async function follow() {
  for (let problem = ""; main.dataset.version; ) {
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_LOOKS));
    try {
      if (!document.hidden && main.ariaBusy !== "true") await catchUp();
      if (problem) tell((problem = ""));
    } catch (error) {
      tell((problem = error.message));
    }
  }
}

on("click", "#stale button", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && main.dataset.version && location.reload());
