/** What this device remembers. Where the browser forbids storage, it lasts as long as the tab. */

/** @type {Record<string, any>} */
const fallback = { sound: true, typing: matchMedia('(pointer: fine)').matches };

/** @param {string} name */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`sandlot.${name}`) ?? 'null') ?? fallback[name];
  } catch {
    return fallback[name];
  }
}

/** @type {(name: string, value: unknown) => void} */
export function remember(name, value) {
  try {
    localStorage.setItem(`sandlot.${name}`, JSON.stringify(value));
  } catch {
    fallback[name] = value;
  }
}
