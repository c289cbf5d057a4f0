// Sends the controls' messages one at a time, and comes back from a lost connection.

const SLOW = 300; // ms without an answer, after which the results are hidden as out of date
const SILENT = 12000; // ms without an answer, after which the visitor is told

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Connection {
  queue = [];
  waiters = [];
  sent = 0;
  sender = Math.random().toString(36).slice(2); // a notebook can show one Explorer twice
  lost = false;
  received = {}; // fragments that are not shown yet

  constructor(page, link, ownsPage) {
    this.page = page;
    this.link = link;
    this.ownsPage = ownsPage;
    this.send("hello", link.address, { noHistory: true, background: true });
    for (const { name, value } of (ownsPage && history.state?.unanswered) || []) this.send(name, value);
    if (ownsPage && history.state) link.write("replaceState");
    // A phone that slept may hold a dead socket, and only finds out by using it.
    document.addEventListener("visibilitychange", () => document.hidden || this.send("ping", "", { background: true }));
  }

  // `model` is a Panel component's, or anything else that takes `send_msg` and answers with "msg:custom".
  attach(model) {
    this.model = model;
    model.on("msg:custom", (update) => this.receive(update));
    model.document?.on_event("connection_lost", () => this.handleLostConnection());
    this.sendNext();
  }

  get pending() {
    return this.queue.filter(({ background }) => !background);
  }

  get isBehind() {
    const isShown = ({ name, previewed }) => previewed || this.page.shownAtOnce.includes(name);
    return this.pending.some((choice) => this.lost || !isShown(choice));
  }

  isPending(name, value) {
    return this.pending.some((each) => each.name === name && (value === undefined || each.value === value));
  }

  // Of a `gesture`'s waiting positions only the last is kept. A `noHistory` message makes no entry in the
  // history, and a `background` one changes no result. Resolves once it is answered.
  send(name, value, how = {}) {
    if (!how.background) this.sendTyped();
    if (how.gesture && this.queue.length > 1 && this.queue.at(-1).gesture === how.gesture) this.queue.pop().answered();
    return new Promise((answered) => {
      this.queue.push({ id: `${this.sender} ${++this.sent}`, name, value, answered, ...how });
      if (this.queue.length === 1) this.sendNext();
      if (this.lost) this.storeUnanswered();
      if (how.background) return;
      this.page.root.setAttribute("aria-busy", "true");
      if (this.isBehind) this.slowTimer ??= setTimeout(() => this.page.hideResults(), this.lost ? 0 : SLOW);
    });
  }

  // Typed text takes effect before any other action, even one that leaves the focus in its box.
  sendTyped() {
    const input = [...this.page.edited].find(({ type }) => type === "text");
    if (this.page.edited.delete(input)) this.send(input.name, input.value);
  }

  // The page shows the result of these choices already; see preview.js.
  markPreviewed(choices) {
    for (const choice of choices) choice.previewed = true;
    this.showResults();
  }

  showResults() {
    clearTimeout(this.slowTimer);
    this.slowTimer = this.isBehind ? setTimeout(() => this.page.hideResults(), SLOW) : undefined;
    delete this.page.root.dataset.waiting;
  }

  // Resolves once the page shows the result of everything that the visitor has done.
  settled() {
    return new Promise((resolve) => (this.isBusy ? this.waiters.push(resolve) : resolve(undefined)));
  }

  get isBusy() {
    return !this.page.fragments.root || this.pending.length > 0 || this.page.data("busy");
  }

  sendNext() {
    clearTimeout(this.silenceTimer);
    if (!this.queue.length) return;
    const { id, name, value } = this.queue[0];
    this.model?.send_msg({ id, name, value });
    this.silenceTimer = setTimeout(() => this.handleSilence(id), SILENT);
  }

  receive({ answers, ...fragments }) {
    const message = answers === this.queue[0]?.id ? this.queue.shift() : undefined;
    if (message && !this.lost) this.showStatus("");
    Object.assign(this.received, fragments);
    // Until the last previewed choice is answered, the answers are older than what the page shows.
    if (!this.queue.some(({ previewed }) => previewed)) this.showReceived(message);
    if (message) this.sendNext();
    message?.answered();
    if (this.isBusy) this.page.root.setAttribute("aria-busy", "true");
    else {
      this.page.root.removeAttribute("aria-busy");
      for (const resolve of this.waiters.splice(0)) resolve();
    }
  }

  showReceived(message) {
    const { page, received } = this;
    this.received = {};
    if (message && !message.background && !(this.isBehind && "waiting" in page.root.dataset)) this.showResults();
    if (!message?.background || Object.keys(received).length) page.update(received, message);
    if (!this.isPending("open") && page.fragments.root) this.link.set(page.fragments.link, message);
  }

  showStatus(words) {
    this.page.root.querySelector(":scope > .lost")?.remove();
    if (words) this.page.root.insertAdjacentHTML("afterbegin", `<p class="lost" role="alert">${words}</p>`);
  }

  // A stalled server may still answer, with an upload in its memory. One that serves pages but not us will not.
  async handleSilence(id) {
    if (this.lost) return;
    if (!this.ownsPage)
      return this.showStatus("Python is not answering. If its kernel was restarted, run the cell again.");
    if (!this.page.fragments.root)
      return this.showStatus("Still connecting. If nothing comes, the server may need the option --public-host.");
    this.showStatus("The server is not answering. Waiting…");
    await this.serverIsUp();
    await pause(SILENT / 2);
    if (this.queue[0]?.id === id) this.reload();
  }

  async handleLostConnection() {
    if (this.lost || !this.ownsPage) return;
    this.lost = true;
    this.storeUnanswered();
    if (this.pending.length) this.page.hideResults();
    this.showStatus("The connection to the server is lost. Reconnecting…");
    await this.serverIsUp();
    this.reload();
  }

  async serverIsUp() {
    const request = () => fetch(location.href, { cache: "no-store", signal: AbortSignal.timeout(SILENT) });
    do
      await pause(500 + 1500 * Math.random()); // not a whole room at once
    while (!(await request().catch(() => null))?.ok);
  }

  // The link holds the last answered state. What was refused, chosen or typed since is sent again after a reload.
  storeUnanswered() {
    const inputs = [...this.page.root.querySelectorAll("[aria-invalid]")];
    const unanswered = [...inputs, ...this.pending, ...this.page.edited].map(({ name, value }) => ({ name, value }));
    this.link.write("replaceState", { unanswered });
  }

  reload() {
    this.storeUnanswered();
    location.reload();
  }
}
