// The end of an execution's events and log lines, with filters.
import {html, nothing} from './lit-html.js';
import {adjust, setting} from './place.js';
import {count, operationName, toneOf, typed, when} from './words.js';

/**
 * @typedef {object} Line
 * @property {string} reported_timestamp
 * @property {string} type
 * @property {string} level
 * @property {string | null} node_instance_id
 * @property {string | null} operation
 * @property {string} message
 */

/** @typedef {{total: number, items: Line[]}} Log */

/** The query that the filters stand for. */
export function logFilters() {
  return {level: setting('level'), instance: setting('instance'), search: setting('search'), only: setting('only')};
}

/** @param {Line} line */
function row(line) {
  const isLoud = ['warning', 'error'].includes(line.level);
  return html`
    <tr class="${isLoud ? toneOf(line.level).tone : ''} ${line.type === 'cloudify_log' ? '' : 'event'}">
      <td><time datetime=${line.reported_timestamp}>${new Date(line.reported_timestamp).toLocaleTimeString()}</time></td>
      <td>${isLoud ? line.level : ''}</td>
      <td>${line.node_instance_id}</td>
      <td>${operationName(line.operation ?? '')}</td>
      <td>${line.message}</td>
    </tr>`;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {[string, string][]} options
 */
function choice(name, label, options) {
  return html`
    <select aria-label=${label} @change=${(/** @type {Event} */ event) => adjust({[name]: typed(event)})}>
      ${options.map(([key, text]) => html`<option value=${key} ?selected=${setting(name) === key}>${text}</option>`)}
    </select>`;
}

/** @param {import('./remote.js').Remote<Log>} log */
export function logSection(log) {
  const filter = (/** @type {string} */ name) => (/** @type {Event} */ event) => adjust({[name]: typed(event)});
  return html`
    <section class="card" aria-label="Log">
      <div class="bar">
        <h2>Log</h2><span class="gap"></span>
        <input type="search" aria-label="Search the log" placeholder="Search the log  ( / )" value=${setting('search')} @input=${filter('search')}>
        <input aria-label="Instance" placeholder="Instance" value=${setting('instance')} @input=${filter('instance')}>
        ${choice('only', 'Kind', [['', 'Events and output'], ['output', 'Output only'], ['events', 'Events only']])}
        ${choice('level', 'Level', [['debug', 'Debug and up'], ['', 'Info and up'], ['warning', 'Warnings and errors'], ['error', 'Errors']])}
      </div>
      ${when(log, ({total, items}) => items.length === 0 ? html`<p class="quiet">No line fits.</p>` : html`
        ${total > items.length ? html`<p class="legend">The last ${items.length} of ${count(total, 'line')}. Filters search them all.</p>` : nothing}
        <div class="log" role="log" tabindex="0"><table><tbody>${items.map(row)}</tbody></table></div>`)}
    </section>`;
}
