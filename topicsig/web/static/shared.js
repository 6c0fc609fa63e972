// Text reaches the page only through `element`, `say` and `append`, which never parse it as markup.

export const $ = (selector, root = document) => root.querySelector(selector);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function say(place, message, failed = false) {
  place.textContent = message;
  place.className = failed ? "error" : "";
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export async function api(path, method = "GET", body = undefined) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Start it again with: topicsig serve");
  });
  const reply = await response.json().catch(() => ({ detail: "The server failed. Its log says why." }));
  if (response.status === 401) $("#token-form").hidden = false;
  if (!response.ok) throw Object.assign(new Error(reply.detail), { status: response.status });
  return reply;
}

// A sense keeps its colour, in the text and on its card, for as long as the page is open.
const colours = new Map();

export function colour(word, sense) {
  if (sense === null) return "unsure";
  if (!colours.has(word)) colours.set(word, { first: 2 * colours.size, senses: [] });
  const { first, senses } = colours.get(word);
  if (!senses.includes(sense)) senses.push(sense);
  return `colour-${(first + senses.indexOf(sense)) % 8}`;
}

export function source(text) {
  if (!/^https?:\/\//.test(text)) return element("cite", { title: text }, text.split("/").pop());
  return element("cite", {}, element("a", { href: text, rel: "noreferrer" }, text));
}
