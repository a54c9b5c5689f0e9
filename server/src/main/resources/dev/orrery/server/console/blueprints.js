import {html, nothing} from './lit-html.js';
import {get, path, send} from './api.js';
import {askToCreate} from './create.js';
import {confirm} from './dialog.js';
import {keepFresh, pager, paging, searchBox} from './listing.js';
import {setting} from './place.js';
import {Remote} from './remote.js';
import {askToUpload} from './upload.js';
import {badge, shortened, time, when} from './words.js';

/** @typedef {{id: string, state: string, description: string | null, created_at: string, created_by: string}} Blueprint */

/**
 * @param {Context} context
 * @returns {Page}
 */
export function blueprintsPage({redraw, mayAct}) {
  /** @type {Remote<Listed<Blueprint>>} */
  const list = new Remote(() => get('api/v3.1/blueprints', {...paging(), _include: 'id,state,description,created_at,created_by'}), redraw);

  /** @param {string} id */
  const askToDelete = (id) => confirm(`Delete the blueprint ${id}?`, 'To use it again, it must be uploaded again.', 'Delete',
    () => send('DELETE', path`api/v3.1/blueprints/${id}`).then(() => list.refresh()));

  /** @param {Blueprint} each */
  const row = (each) => html`
    <tr>
      <th scope="row">${each.id} ${each.state === 'invalid' ? badge(each.state) : nothing}</th>
      <td>${shortened(each.description ?? '', 200)}</td>
      <td>${time(each.created_at)} <small>by ${each.created_by}</small></td>
      <td class="actions">${mayAct ? html`
        <button ?disabled=${each.state === 'invalid'} @click=${() => askToCreate(each.id)}>Create a deployment</button>
        <button @click=${() => askToDelete(each.id)}>Delete</button>` : nothing}
      </td>
    </tr>`;

  const empty = () => html`<p class="empty">${setting('search')
    ? 'No blueprint fits the search.'
    : `There is no blueprint yet. ${mayAct ? 'Upload a Cloudify blueprint or a TOSCA template to begin.' : 'An operator can upload one.'}`}</p>`;

  return {
    title: 'Blueprints',
    refresh: () => list.refresh(),
    close: keepFresh(list),
    draw: () => html`
      <div class="bar">
        <h1>Blueprints</h1>
        <span class="gap"></span>
        ${searchBox('Search by id')}
        ${mayAct ? html`<button class="primary" @click=${() => askToUpload(() => list.refresh())}>Upload a blueprint</button>` : nothing}
      </div>
      ${when(list, ({items, metadata}) => html`
        ${items.length === 0 ? empty() : html`
          <table class="card">
            <thead><tr><th>Blueprint</th><th>Description</th><th>Uploaded</th><td></td></tr></thead>
            <tbody>${items.map(row)}</tbody>
          </table>`}
        ${pager(metadata.pagination.total)}`)}`,
  };
}
