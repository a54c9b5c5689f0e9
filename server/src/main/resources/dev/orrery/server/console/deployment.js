import {html, nothing} from './lit-html.js';
import {get, path, send} from './api.js';
import {watch} from './changes.js';
import {executionLine, links, stateBadge} from './deployments.js';
import {confirm} from './dialog.js';
import {History} from './history.js';
import {inspector} from './inspector.js';
import {setting} from './place.js';
import {Remote} from './remote.js';
import {askToStart} from './start.js';
import {topology} from './topology.js';
import {duration, labels, shortened, time, when} from './words.js';

/** @param {Execution} each */
function executionRow(each) {
  return html`
    <tr>
      <th scope="row">${executionLine(each)}</th>
      <td>${time(each.created_at)} <span class="quiet">by ${each.created_by}</span></td>
      <td>${each.started_at && each.ended_at ? duration(Date.parse(each.ended_at) - Date.parse(each.started_at)) : ''}</td>
      <td>${shortened(each.error, 160)}</td>
    </tr>`;
}

/**
 * The same view shows the present, live, and any moment of the past.
 * @param {Context} context
 * @param {string} id
 * @returns {Page}
 */
export function deploymentPage({redraw, mayAct}, id) {
  const asked = () => Object.fromEntries(['at', 'node', 'instance', 'state'].map((name) => [name, setting(name)]));
  /** @type {Remote<Overview>} */
  const overview = new Remote(() => get(path`orrery/v1/deployments/${id}/overview`, asked()), show);
  const history = new History(id, () => overview.refresh(), redraw);
  let seen = '';
  /** @type {(() => void) | undefined} */
  let stopWatching;
  let isOpen = true;

  /** The drawing comes first. The history follows when it is known to have grown. */
  function show() {
    redraw();
    if (!isOpen || !overview.value || overview.error) {
      return;
    }
    const present = setting('at') ? seen : JSON.stringify(overview.value);
    if (!stopWatching || present !== seen) {
      history.follow();
    }
    seen = present;
    history.compare();
    stopWatching ??= watch(id, (isCertain) => {
      if (isCertain) {
        history.follow();
      }
      if (!setting('at')) {
        overview.refresh();
      }
    });
  }

  const askToDelete = () => confirm(`Delete the deployment ${id}?`, 'It must be uninstalled first. Its history stays until an admin purges it.', 'Delete',
    () => send('DELETE', path`api/v3.1/deployments/${id}`).then(() => location.assign('#/deployments')));

  /** @param {Overview} now */
  const heading = ({deployment, executions, links: all}) => html`
    <div class="bar">
      <h1>${deployment.display_name}</h1>
      ${stateBadge(deployment)}
      <span class="gap"></span>
      ${mayAct && !setting('at') ? html`
        <button class="primary" @click=${() => askToStart(id, deployment.state === 'started' ? 'heal' : 'install')}>Start a workflow</button>
        <button @click=${askToDelete}>Delete</button>` : nothing}
    </div>
    <p class="facts">
      <span><span class="quiet">blueprint</span> ${deployment.blueprint_id}</span>
      ${executions[0] ? html`<span><span class="quiet">last execution</span> ${executionLine(executions[0])}</span>` : nothing}
      ${links(id, all)} <span>${labels(deployment.labels)}</span>
    </p>`;

  return {
    title: id,
    refresh: () => history.playing || overview.refresh(),
    close() {
      isOpen = false;
      history.close();
      stopWatching?.();
    },
    draw: () => when(overview, (now) => html`
      ${heading(now)}
      ${history.slider()}
      <div class="split">
        <section class="card" aria-label="Nodes">${topology(now.nodes)}</section>
        <aside class="card" aria-label="Details">${inspector(now)}</aside>
      </div>
      ${history.comparison()}
      <section class="card" aria-label="Executions">
        <h2>Latest executions</h2>
        ${now.executions.length === 0
          ? html`<p class="quiet">None yet. ${mayAct ? 'Start the workflow install to bring it up.' : ''}</p>`
          : html`<table><tbody>${now.executions.map(executionRow)}</tbody></table>`}
      </section>`),
  };
}
