// Small pieces that every page shows alike. lit-html keeps whatever is put in them as text.
import {html, nothing} from './lit-html.js';

/** @type {[string, string, RegExp][]} Each tone has a sign, so that colour never speaks alone. */
const TONES = [
  ['good', '✓', /^(started|completed|succeeded|installed)$/],
  ['bad', '✕', /^(failed|invalid|error|unavailable|down)$/],
  ['warn', '!', /^(cancelled|rescheduled|abandoned|discarded|stopped|warning|drifted|partly up)$/],
  ['idle', '○', /^(uninitialized|deleted|queued|not installed|uninstalled)$/],
];

/** Text that could be taken for another kind of value, or whose ends cannot be seen. */
const LOOKS_LIKE_OTHER = /^(-?\d+(\.\d+)?([eE][-+]?\d+)?|true|false|null)$|^[\s[{"]|\s$/;

/** @param {string} state of an instance, an execution or an attempt */
export function toneOf(state) {
  const [tone, sign] = TONES.find(([, , states]) => states.test(state)) ?? ['busy', '▸'];
  return {tone, sign};
}

/** @param {string} state */
export function badge(state, text = state) {
  const {tone, sign} = toneOf(state);
  return html`<span class="badge ${tone}"><span aria-hidden="true">${sign}</span> ${text}</span>`;
}

/**
 * An execution that has started is running, while an instance that has is done.
 * @param {Execution} execution
 */
export function statusOf(execution) {
  return execution.status === 'started' ? 'running' : execution.status_display.replace('_', ' ');
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/** @param {string} moment */
export function time(moment) {
  const text = new Date(moment).toLocaleString(undefined, {dateStyle: 'medium', timeStyle: 'medium'});
  return html`<time datetime=${moment} title=${moment}>${text}</time>`;
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = milliseconds / 1000;
  if (seconds < 60) {
    return seconds < 1 ? `${Math.round(milliseconds)} ms` : `${Number(seconds.toFixed(1))} s`;
  }
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * @param {string} text
 * @param {number} most
 */
export function shortened(text, most) {
  const letters = [...text];
  return letters.length <= most ? text : `${letters.slice(0, most - 1).join('')}…`;
}

/** @param {string} operation */
export function operationName(operation) {
  return operation.replace(/^cloudify\.interfaces\.(\w*lifecycle\.)?/, '');
}

/** @param {unknown} given one of the user's values */
export function value(given) {
  const text = typeof given === 'string' && given !== '' ? given : JSON.stringify(given, null, 2);
  const isQuoted = text === given && LOOKS_LIKE_OTHER.test(text);
  return html`<code class="value ${isQuoted ? 'quoted' : ''}">${shortened(text, 20_000)}</code>`;
}

/**
 * @param {Values} all
 * @param {(name: string) => unknown} note what to say below a value
 */
export function values(all, note = () => nothing) {
  const entries = Object.entries(all);
  if (entries.length === 0) {
    return html`<p class="quiet">None.</p>`;
  }
  return html`<dl>${entries.map(([name, each]) => html`<dt>${name}</dt><dd>${value(each)}${note(name)}</dd>`)}</dl>`;
}

/** @param {Label[]} all */
export function labels(all) {
  return all.map((label) => html`<span class="label">${label.key}: ${label.value}</span> `);
}

/**
 * What the server has answered, or else that it is being waited for, or why it has refused.
 * @template T
 * @param {import('./remote.js').Remote<T>} remote
 * @param {(answer: T) => unknown} draw
 */
export function when(remote, draw) {
  // While the server is away, the last answer is better than none.
  if (remote.error && (remote.value === undefined || remote.error.status !== 0)) {
    return problem(remote.error.message);
  }
  return remote.value === undefined ? html`<p class="quiet loading" role="status">Loading…</p>` : draw(remote.value);
}

/** @param {string} message */
export function problem(message) {
  // A caret stays under its word only while no line is wrapped.
  return html`<pre class="problem ${/^ +\| +\^/m.test(message) ? 'located' : ''}" role="alert">${message}</pre>`;
}

/** @param {Event} event of a form's control */
export function typed(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}
