// The page's address holds the term that is looked up, and the state of its concordance.

import { element } from "./dom.js";
import { query } from "./server.js";

export const address = () => Object.fromEntries(new URLSearchParams(location.search));

export function go(state) {
  const search = `?${query(state)}`;
  if (search !== location.search) history.pushState(null, "", search);
  dispatchEvent(new Event("popstate"));
}

export function termLink(term, label = term) {
  const link = element("a", { href: `?${query({ term })}` }, label);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ term });
    document.querySelector("#word").focus();
  };
  return link;
}
