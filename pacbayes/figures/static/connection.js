// Sends the controls' messages one at a time, and comes back from a lost connection.

const SLOW = 250; // ms without an answer, after which the values are hidden as out of date
const SILENT = 12000; // ms without an answer, after which the connection counts as lost
const UNSEEN = ["news", "address", "upload", "chunk"]; // messages that move no control

class Connection {
  constructor(page, model) {
    Object.assign(this, { page, model, queue: [], sent: 0, lost: false });
    this.sender = Math.random().toString(36).slice(2); // a notebook can show one Explorer twice
    model.document.on_event("connection_lost", () => this.lose());
    // A phone that slept may hold a dead socket, and only finds out by using it.
    document.addEventListener("visibilitychange", () => document.hidden || this.send("news", ""));
  }

  get choices() {
    return this.queue.filter(({ name }) => !UNSEEN.includes(name));
  }

  // Of a drag's positions that are still waiting, only the last is kept.
  send(name, value, dragged = false) {
    const last = this.queue.at(-1);
    if (dragged && this.queue.length > 1 && last.dragged && last.name === name) this.queue.pop();
    this.queue.push({ id: `${this.sender} ${++this.sent}`, name, value, dragged });
    if (this.choices.length) this.page.root.setAttribute("aria-busy", "true");
    if (this.lost) this.remember();
    else if (this.queue.length === 1) this.sendFirst();
  }

  sendFirst() {
    const { id, name, value } = this.queue[0];
    this.model.send_msg({ id, name, value });
    this.slow = setInterval(() => this.choices.length && this.blank(), SLOW);
    if (this.page.ownsPage) this.silent = setTimeout(() => this.lose(), name === "chunk" ? 5 * SILENT : SILENT);
  }

  // The message that a frame answers, if it is this page's.
  answered(frame) {
    if (!this.queue.length || frame.answers !== this.queue[0].id) return null;
    clearInterval(this.slow);
    clearTimeout(this.silent);
    delete this.page.root.dataset.waiting;
    const message = this.queue.shift();
    if (!this.choices.length) this.page.root.removeAttribute("aria-busy");
    if (this.queue.length) this.sendFirst();
    return message;
  }

  blank() {
    this.page.root.dataset.waiting = "";
    for (const value of this.page.root.querySelectorAll("[data-value]")) value.textContent = "…";
  }

  // The link holds the last answered state. What was chosen since is sent again after the reload.
  remember() {
    if (this.choices.length) this.blank();
    this.page.setLink(location.search.slice(1), { unanswered: this.choices });
  }

  async lose() {
    if (this.lost || !this.page.ownsPage) return;
    this.lost = true;
    this.remember();
    const banner = Object.assign(document.createElement("p"), { className: "lost", role: "alert" });
    banner.textContent = "The connection to the server is lost. Reconnecting…";
    this.page.root.prepend(banner);
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 500 + 1500 * Math.random())); // not a whole room at once
      const reply = await fetch(location.href, { cache: "no-store", signal: AbortSignal.timeout(SILENT) }).catch(() => null);
      if (reply?.ok) return location.reload();
    }
  }
}
