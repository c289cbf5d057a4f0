// The window's link and its history. Each change is an entry, so Back undoes it; a drag is one change.

// A page in an iframe's srcdoc has no address. Its link is the iframe's src, or else the one that it was built with.
function here() {
  if (location.protocol !== "about:") return new URL(location.href);
  const frame = /** @type {HTMLIFrameElement | null} */ (window.frameElement);
  const query = document.querySelector("meta[name=pacbayes-query]")?.getAttribute("content") ?? "";
  return new URL(frame?.src || `about:srcdoc?${query}`);
}

export class Link {
  query = "";

  /** @param {boolean} ownsPage @param {(query: string) => void} reopen Called after Back or Forward. */
  constructor(ownsPage, reopen) {
    this.ownsPage = ownsPage;
    if (!ownsPage) return;
    this.query = here().search.slice(1);
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.gesture = this.timer = undefined;
      if (here().search.slice(1) === this.query) return;
      this.query = here().search.slice(1);
      reopen(this.query);
    });
  }

  get address() {
    return here().href.replace(/[?#].*/, "");
  }

  get href() {
    return this.address + (this.query && `?${this.query}`);
  }

  /**
   * @param {string} query
   * @param {import("pacbayes/connection").Message} [message] What brought the change about, if the visitor did.
   */
  set(query, message) {
    if (!this.ownsPage || query === this.query) return;
    const continues = message?.gesture && message.gesture === this.gesture;
    if (this.timer && !continues) this.write("replaceState");
    this.query = query;
    if (continues) {
      // Browsers ignore or refuse a flood of link changes, so a drag writes its link when it pauses.
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.write("replaceState"), 120);
    } else {
      const isStep = message && !message.noHistory && window.parent === window; // a frame shares its host's history
      this.write(isStep ? "pushState" : "replaceState");
      if (message) this.gesture = message.gesture;
    }
  }

  /**
   * @param {"pushState" | "replaceState"} how
   * @param {object} [state] Comes back after a reload, as history.state.
   */
  write(how, state) {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      history[how](state, "", this.href + location.hash);
    } catch {
      // A sandboxed frame has no link of its own to keep.
    }
  }
}
