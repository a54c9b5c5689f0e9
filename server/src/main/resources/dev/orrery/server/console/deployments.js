import {html, nothing} from './lit-html.js';
import {get} from './api.js';
import {keepFresh, pager, paging, searchBox} from './listing.js';
import {deploymentLink, executionLink, setting} from './place.js';
import {Remote} from './remote.js';
import {badge, labels, statusOf, time, when} from './words.js';

const MOST_LINKS = 4;

/**
 * A generated id ends in a UUID, whose first part is enough to tell it by.
 * @param {string} id
 */
function brief(id) {
  return id.replace(/(-[\da-f]{8})(-[\da-f]{4}){3}-[\da-f]{12}$/, '$1…');
}

/** @param {Deployment} deployment */
export function stateBadge({state_display: state, unavailable_instances: unavailable, drifted_instances: drifted}) {
  const verdict = (/** @type {string} */ word, /** @type {number} */ number) =>
    (number > 0 ? html` ${badge(word, `${number.toLocaleString('en')} ${word}`)}` : nothing);
  const word = state === 'started' ? 'installed' : state === 'created' ? 'not installed' : state.replace('_', ' ');
  return html`${badge(word)}${verdict('unavailable', unavailable)}${verdict('drifted', drifted)}`;
}

/**
 * The deployments that one has made or uses, and those that do so with it.
 * @param {string} id
 * @param {Dependency[]} all
 */
export function links(id, all) {
  /** @type {Map<string, Set<string>>} */
  const byVerb = new Map();
  const family = new Set(all.filter(({kind}) => kind === 'child').flatMap((each) => [each.consumer_id, each.producer_id]));
  for (const {consumer_id: consumer, producer_id: producer, kind} of all) {
    const verbs = kind === 'child' ? ['made', 'made by'] : ['uses', 'used by'];
    const [verb, other] = consumer === id ? [verbs[0], producer] : [verbs[1], consumer];
    if (kind === 'child' || !family.has(other)) {
      byVerb.set(verb, (byVerb.get(verb) ?? new Set()).add(other));
    }
  }
  return [...byVerb].map(([verb, others]) => html`
    <span class="links">
      <span class="quiet">${verb}</span>
      ${[...others].slice(0, MOST_LINKS).map((other, index) => html`${index ? ', ' : ''}<a href=${deploymentLink(other)} title=${other}>${brief(other)}</a>`)}
      ${others.size > MOST_LINKS ? `and ${others.size - MOST_LINKS} more` : nothing}
    </span>`);
}

/** @param {Execution} execution */
export function executionLine(execution) {
  return html`<a href=${executionLink(execution.id)}>${execution.workflow_id}</a> ${badge(statusOf(execution))}`;
}

/** @param {Deployment & {execution: Execution | null, links: Dependency[]}} each */
function row(each) {
  return html`
    <tr>
      <th scope="row">
        <a href=${deploymentLink(each.id)} title=${each.id}>${brief(each.display_name)}</a>
        <small>${each.display_name === each.id ? '' : `${each.id} · `}blueprint ${each.blueprint_id}</small>
      </th>
      <td>${stateBadge(each)}</td>
      <td>${each.execution
        ? html`${executionLine(each.execution)} <small>${time(each.execution.created_at)}</small>`
        : html`<span class="quiet">none yet</span>`}</td>
      <td>${labels(each.labels)}</td>
      <td>${links(each.id, each.links)}</td>
    </tr>`;
}

/**
 * @param {Context} context
 * @returns {Page}
 */
export function deploymentsPage({redraw, mayAct}) {
  /** @type {Remote<{total: number, items: Parameters<typeof row>[0][]}>} */
  const list = new Remote(() => get('orrery/v1/deployments', paging()), redraw);

  const empty = () => setting('search')
    ? html`<p class="empty">No deployment fits the search.</p>`
    : html`<p class="empty">There is no deployment yet. ${mayAct ? html`Create one from a <a href="#/blueprints">blueprint</a>.` : nothing}</p>`;

  return {
    title: 'Deployments',
    refresh: () => list.refresh(),
    close: keepFresh(list),
    draw: () => html`
      <div class="bar"><h1>Deployments</h1><span class="gap"></span>${searchBox('Search names and labels')}</div>
      ${when(list, ({items, total}) => html`
        ${items.length === 0 ? empty() : html`
          <table class="card">
            <thead><tr><th>Deployment</th><th>Status</th><th>Last execution</th><th>Labels</th><th>Links</th></tr></thead>
            <tbody>${items.map(row)}</tbody>
          </table>`}
        ${pager(total)}`)}`,
  };
}
