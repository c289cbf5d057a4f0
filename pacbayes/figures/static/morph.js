// Makes an element's children match new HTML, changing only what differs. What stays keeps its focus,
// its drag and its place for a screen reader.

const beingEdited = new WeakSet(); // inputs whose value the visitor has not let go of

function morph(element, html, keepChoices) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content, keepChoices);
}

function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.dataset.key ?? node.classList[0] ?? node.getAttribute("name")}`;
}

function morphChildren(parent, wanted, keepChoices) {
  const children = [...wanted.childNodes];
  let current = parent.firstChild;
  children.forEach((child, index) => {
    const key = identity(child);
    const stillWanted = (node) => children.some((c, i) => i >= index && identity(c) === identity(node));
    while (current && identity(current) !== key && (current.nodeType === Node.TEXT_NODE || !stillWanted(current))) {
      const unwanted = current;
      current = current.nextSibling;
      unwanted.remove();
    }
    if (current && identity(current) === key) {
      morphNode(current, child, keepChoices);
      current = current.nextSibling;
    } else {
      parent.insertBefore(child, current);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function morphNode(node, wanted, keepChoices) {
  if (!(node instanceof Element)) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  if (node instanceof HTMLInputElement) morphInput(node, wanted, keepChoices);
  for (const { name } of [...node.attributes]) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  if (!node.dataset.plot) morphChildren(node, wanted, keepChoices);
}

// With `keepChoices`, newer choices are on their way to the server, and this HTML must not undo them.
function morphInput(input, wanted, keepChoices) {
  if (input.type === "radio" || input.type === "checkbox") {
    input.checked = keepChoices ? input.checked : wanted.defaultChecked; // set, so that the attribute cannot
  } else if (input.type !== "file" && input.value !== wanted.defaultValue) {
    const focused = input.matches(":focus");
    if (beingEdited.has(input) || (focused && keepChoices)) return;
    const selected = focused && input.selectionEnd > input.selectionStart;
    input.value = wanted.defaultValue;
    if (selected) input.select();
  }
}
