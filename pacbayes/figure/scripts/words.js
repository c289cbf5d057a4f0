// The figure's words, from words.yaml. words.py reads the same table by the same rules.
/** @import { Say } from "./types.js" */
import { KEYS, SHARED_WORDS, TRANSLATIONS } from "./data.js";
import { fail } from "./parsing.js";

/** The nearest `lang`, out of any shadow root, if we have words for it. @param {Element} element @returns {string} */
export function languageOf(element) {
  const tag = element.closest("[lang]")?.getAttribute("lang");
  const { host } = /** @type {ShadowRoot} */ (element.getRootNode());
  if (!tag && host) return languageOf(host);
  const [language] = String(tag).toLowerCase().split(/[-_]/);
  return Object.hasOwn(TRANSLATIONS, language) ? language : "en";
}

/** @param {string} language @param {string} labels such as `posterior = ρ; prior = π` @returns {Say} */
export function speaker(language, labels) {
  const words = { ...SHARED_WORDS, ...Object.fromEntries(KEYS.map((key, i) => [key, TRANSLATIONS[language][i]])) };
  for (const entry of labels.split(/[;\n](?=\s*[\w-]+\s*=)/)) {
    const [given, label] = entry.replace(/^[;\s]+|[;\s]+$/g, "").split(/\s*=\s*(.*)/s);
    const key = given.replaceAll("-", "_");
    if (!key && !label) continue;
    if (!Object.hasOwn(words, key)) fail("labels", `has the unknown key "${key}". The keys are ${KEYS.join(", ")}`);
    words[key] = label || fail("labels", `has no text for "${key}". Write ${key} = your text`);
  }
  return (key, values = {}) =>
    words[key].replace(/\{(\w+)\}/g, (whole, name) => {
      const source = [values, words].find((each) => Object.hasOwn(each, name));
      return source ? String(source[name]) : whole;
    });
}
