// Text reaches the page only through `element`, `say` and `append`, which never parse it as markup.

export const $ = (selector, root = document) => root.querySelector(selector);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export const button = (label, onclick, className = "small") =>
  element("button", { type: "button", className, onclick }, label);

export function onSubmit(form, action) {
  $(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

// Screen readers announce each change to a message, so the same one is not set twice.
export function say(place, message) {
  if (place.textContent !== message) place.textContent = message;
  place.classList.remove("error");
}

export function complain(place, message, ...actions) {
  place.replaceChildren(message, " ", ...actions.filter(Boolean));
  place.classList.add("error");
}

export const failed = (place, error, retry) => complain(place, error.message, error.mayPass && button("Try again", retry));

// Of several requests for one part of the page, only the last may change it.
export function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}

export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const shortName = (sense) => (/%\d:/.test(sense) ? "" : sense.split("%").pop());

// The server's offsets count code points, and a string's index does not.
export const characters = (text) => Array.from(text ?? "");

export function source(text) {
  if (!/^https?:\/\//.test(text)) return element("cite", { title: text }, text.split("/").pop());
  return element("cite", {}, element("a", { href: text, rel: "noreferrer" }, text));
}

// Each new sense is a golden angle further round the colour wheel, so no two are the same and neighbours are far apart.
const GOLDEN_ANGLE = 137.508;
const colours = new Map();

export function colourOf(word, sense) {
  const key = `${word}\n${sense}`;
  if (!colours.has(key)) {
    const lightness = [0.56, 0.74, 0.65][colours.size % 3];
    colours.set(key, `oklch(${lightness} 0.16 ${(250 + colours.size * GOLDEN_ANGLE) % 360})`);
  }
  return colours.get(key);
}

// What a reload must not lose. A browser may refuse to keep it, and the page then goes on without.
const unkept = new Map();

export const memory = {
  get(key) {
    try {
      return unkept.has(key) ? unkept.get(key) : JSON.parse(sessionStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    unkept.set(key, value);
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {}
  },
};
