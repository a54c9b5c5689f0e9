// JSON whose numbers keep their digits. JavaScript's own would round 9007199254740993, and print 2.0 as 2.

/** Counts as the nearest number, and is written as it was read. */
class SpelledNumber extends Number {
  #digits;

  /** @param {string} digits */
  constructor(digits) {
    super(digits);
    this.#digits = digits;
  }

  toJSON() {
    return JSON.rawJSON(this.#digits);
  }
}

/** @param {string} text */
export function parseJson(text) {
  return JSON.parse(text, (_key, value, /** @type {{source?: string}} */ {source} = {}) =>
    (typeof value === 'number' && source && source !== String(value) ? new SpelledNumber(source) : value));
}
