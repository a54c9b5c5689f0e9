// The server's REST API. The browser adds the credentials: a session cookie, or the platform's own.
import {parseJson} from './json.js';

export const SESSION = 'orrery/v1/session';

/** The server's refusal, or with status 0 its silence. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Says `change` when the server comes or goes, and `expired` when the session has ended. */
export const connection = Object.assign(new EventTarget(), {lost: false});

/** @param {boolean} lost */
function note(lost) {
  if (connection.lost !== lost) {
    connection.lost = lost;
    connection.dispatchEvent(new Event('change'));
  }
}

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * A query string of the values that are set.
 * @param {Query} query
 */
export function queryOf(query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

/**
 * A path in which each value is one segment, whatever it holds.
 * @param {TemplateStringsArray} parts
 * @param {...string} values
 */
export function path(parts, ...values) {
  return String.raw({raw: parts}, ...values.map(encodeURIComponent));
}

/**
 * @param {string} method
 * @param {string} url
 * @param {object} [body] sent as JSON, unless it is a file
 * @returns {Promise<any>}
 */
export async function send(method, url, body) {
  let status, text;
  try {
    // No other site can set this header, so the server takes the cookie only with it.
    const headers = {'X-Orrery-Console': '1'};
    // What the user asks for goes before what other tabs are waiting to read.
    const priority = method === 'GET' ? 'low' : 'high';
    const response = await fetch(url, {method, headers, priority, redirect: 'manual', body: body instanceof Blob ? body : JSON.stringify(body)});
    // The API never redirects, but a platform around it may, to its log-in page.
    [status, text] = [response.type === 'opaqueredirect' ? 401 : response.status, await response.text()];
  } catch {
    note(true);
    throw new Refusal(0, 'the server does not answer');
  }
  note(false);
  if (status === 401 && url !== SESSION) {
    connection.dispatchEvent(new Event('expired'));
  }
  if (status >= 400) {
    throw new Refusal(status, (text.startsWith('{') && JSON.parse(text).message) || `the server answered ${status}`);
  }
  return text ? parseJson(text) : null;
}

/**
 * @param {string} url
 * @param {Query} query
 */
export function get(url, query = {}) {
  return send('GET', url + queryOf(query));
}
