// What the lists of deployments and of blueprints share.
import {html, nothing} from './lit-html.js';
import {adjust, setting, varied} from './place.js';
import {typed} from './words.js';

const PAGE = 50;

/** The query for the page that the address asks for. */
export function paging() {
  return {_search: setting('search'), _offset: Math.max(0, parseInt(setting('from')) || 0), _size: PAGE};
}

/** @param {string} label */
export function searchBox(label) {
  return html`<input type="search" aria-label=${label} placeholder="${label}  ( / )" value=${setting('search')}
    @input=${(/** @type {Event} */ event) => adjust({search: typed(event), from: null})}>`;
}

/** @param {number} total */
export function pager(total) {
  const from = paging()._offset;
  if (total <= PAGE && from === 0) {
    return nothing;
  }
  return html`
    <nav class="bar" aria-label="Pages">
      <span class="quiet">${from + 1} to ${Math.min(total, from + PAGE)} of ${total.toLocaleString('en')}</span>
      ${from > 0 ? html`<a href=${varied({from: Math.max(0, from - PAGE)})}>Previous</a>` : nothing}
      ${from + PAGE < total ? html`<a href=${varied({from: from + PAGE})}>Next</a>` : nothing}
    </nav>`;
}

/**
 * Refreshes a list now and then, while it can be seen, until the returned function is called.
 * @param {{refresh(): unknown}} list
 */
export function keepFresh(list) {
  const timer = setInterval(() => document.hidden || list.refresh(), 3000);
  return () => clearInterval(timer);
}
