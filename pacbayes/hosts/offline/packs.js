// Reads the packs that export.py put at the end of the file: text, compressed with gzip and then in base64.

/**
 * Resolves once a pack has arrived, so that on a slow line the first view answers before the rest of the file is here.
 * @param {string} name
 * @returns {Promise<string>}
 */
function packText(name) {
  return new Promise((resolve) => {
    const check = () => {
      const element = document.getElementById(`pack:${name}`);
      const isComplete = element?.nextElementSibling || document.readyState !== "loading";
      if (isComplete) resolve(element?.textContent ?? "");
    };
    new MutationObserver(check).observe(document.body, { childList: true });
    document.addEventListener("readystatechange", check);
    check();
  });
}

/**
 * On a docs site, the packs of an inline example are in a script beside the page.
 * @param {string} id
 * @param {string} address
 */
export function loadExample(id, address) {
  const src = new URL(`pacbayes-example-${id}.js`, address);
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src, onerror: reject });
    script.onload = () => (window.pacbayesExample ? resolve(undefined) : reject());
    document.head.append(script);
  });
}

/** @param {string} name */
export async function unpack(name) {
  const packed = atob(window.pacbayesExample?.[name] ?? (await packText(name)));
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

export async function loadBokeh() {
  const textContent = await unpack("bokeh");
  document.head.append(Object.assign(document.createElement("script"), { textContent }));
}
