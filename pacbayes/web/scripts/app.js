// Puts a page together: what shows it, what works it, and each view's own script.

import { Connection } from "pacbayes/connection";
import { listenToControls } from "pacbayes/controls";
import { Link } from "pacbayes/link";
import { Page } from "pacbayes/page";
import { TOOLS } from "pacbayes/tools";
import * as views from "pacbayes/views";

export class App {
  // With `ownsPage`, the window's link, history, theme and keys are ours; in a notebook they are not.
  constructor(root, ownsPage) {
    this.root = root;
    this.ownsPage = ownsPage;
    this.page = new Page(root, ownsPage, (input) => this.connection.isPending(input.name));
    this.link = new Link(ownsPage, (query) => this.connection.send("open", query, { quiet: true }));
    this.connection = new Connection(this.page, this.link, ownsPage);
    this.tools = { ...TOOLS }; // by a button's data-tool; a view's script may add its own
    listenToControls(this);
    for (const script of Object.values(views)) script(this);
  }
}
