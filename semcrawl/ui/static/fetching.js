// The server writes and escapes all markup. This only moves it into place without a reload.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function tell(problem) {
  one("#notice").textContent = problem;
  one("#notice").hidden = !problem;
}

/** Calls `action` for events on anything that matches, now or later, and shows what goes wrong. */
export function on(type, selector, action) {
  document.addEventListener(type, async (event) => {
    const element = event.target.closest?.(selector);
    try {
      if (element) await action(element, event);
    } catch (error) {
      tell(error.message);
    }
  });
}

export async function fetchPage(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("semcrawl has stopped showing this page. Start it again: a crawl that was running has gone on.");
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.status >= 400) throw new Error((one("#problem", page) ?? page.body).textContent);
  page.redirectedTo = response.redirected && response.url;
  return page;
}

/** For what the user asked for: its success takes an earlier notice away. */
export async function ask(url, options) {
  const page = await fetchPage(url, options);
  tell("");
  return page;
}

export async function replace(selector, url, options) {
  const old = one(selector);
  const turn = (old.turn = Symbol());
  old.ariaBusy = "true";
  try {
    const page = await ask(url, options);
    if (old.turn !== turn) return null; // a later click has taken over
    old.replaceChildren(...one(selector, page).childNodes);
    return page;
  } finally {
    if (old.turn === turn) old.ariaBusy = "false";
  }
}

/** Changes only what differs, so that the focus stays and a screen reader hears only the news. */
export function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || !old.attributes) return old.replaceWith(fresh);
  for (const { name } of [...old.attributes, ...fresh.attributes]) {
    if (name === "open") continue; // that is the reader's choice
    fresh.hasAttribute(name) ? old.setAttribute(name, fresh.getAttribute(name)) : old.removeAttribute(name);
  }
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  olds.forEach((child, index) => (news[index] ? patch(child, news[index]) : child.remove()));
  old.append(...news.slice(olds.length));
}
