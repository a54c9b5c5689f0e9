import {html, nothing} from './lit-html.js';
import {get, path, send} from './api.js';
import {watch} from './changes.js';
import {ask, confirm} from './dialog.js';
import {logFilters, logSection} from './log.js';
import {deploymentLink, varied} from './place.js';
import {Remote} from './remote.js';
import {operationOf, timeline} from './timeline.js';
import {badge, duration, operationName, problem, statusOf, time, values, when} from './words.js';

const MOST_FAILURES = 5;

/** @typedef {{attempts: Attempt[], critical_path: Attempt[]}} Attempts */

/**
 * The operations whose last attempt failed.
 * @param {Execution} execution
 * @param {Attempt[]} attempts
 */
function failure(execution, attempts) {
  const last = new Map(attempts.map((each) => [operationOf(each), each]));
  const failed = [...last.values()].filter((each) => each.outcome === 'failed').slice(0, MOST_FAILURES);
  return html`
    <section class="card failure" aria-label="Failure">
      <h2>✕ Why it failed</h2>
      ${problem(execution.error)}
      ${failed.map((each) => html`
        <p>
          <b>${operationName(each.operation)}</b> on ${each.node_instance_id}, try ${each.attempt}:
          <a href=${varied({instance: each.node_instance_id})}>show only its log</a>
        </p>`)}
    </section>`;
}

/**
 * @param {Context} context
 * @param {string} id
 * @returns {Page}
 */
export function executionPage({redraw, mayAct}, id) {
  const url = path`api/v3.1/executions/${id}`;
  /** @type {Remote<Execution>} */
  const execution = new Remote(() => get(url), follow);
  /** @type {Remote<Attempts>} */
  const attempts = new Remote(() => get(path`orrery/v1/deployments/${execution.value?.deployment_id ?? ''}/audit/timeline`, {execution_id: id}), redraw);
  /** @type {Remote<import('./log.js').Log>} */
  const log = new Remote(() => get(path`orrery/v1/executions/${id}/log`, logFilters()), redraw);
  /** @type {(() => void) | undefined} */
  let stopWatching;
  let isOpen = true;

  function follow() {
    redraw();
    if (isOpen && execution.value && !execution.error) {
      stopWatching ??= watch(execution.value.deployment_id, () => execution.refresh());
      log.refresh();
      if (execution.value.started_at) {
        attempts.refresh();
      }
    }
  }

  const act = (/** @type {string} */ action) => () => send('POST', url, {action}).then(() => execution.refresh());

  const askToCancel = () => ask('Cancel this execution?',
    () => html`<p>Cancelling lets running operations end, and starts no more. Killing also stops those that are running. Either can be resumed.</p>`,
    () => [{label: 'Cancel the execution', tone: 'danger', run: act('cancel')}, {label: 'Kill', tone: 'danger', run: act('kill')}]);

  const askToResume = () => ask('Resume this execution?',
    () => html`<p>What has succeeded does not run again. What has failed or never ran does.</p>`,
    () => [{label: 'Resume the execution', tone: 'primary', run: act('resume')}, {label: 'Reset and resume', stays: true, run: async () =>
      confirm('Reset and resume?', 'Operations that were killed in mid-run will run again.', 'Reset and resume',
        () => act('force-resume')().then(() => document.querySelector('dialog')?.close()))}]);

  /** @param {Execution} each */
  function actions({ended_at: ended, status}) {
    if (['failed', 'cancelled'].includes(status)) {
      return html`<button class="primary" @click=${askToResume}>Resume</button>`;
    }
    return ended ? nothing : html`<button @click=${askToCancel}>Cancel</button>`;
  }

  /** @param {Execution} each */
  const draw = (each) => html`
    <div class="bar">
      <h1>${each.workflow_id} <span class="quiet">of</span> <a href=${deploymentLink(each.deployment_id)}>${each.deployment_id}</a></h1>
      ${badge(statusOf(each))}
      <span class="gap"></span>
      ${mayAct ? actions(each) : nothing}
    </div>
    <p class="facts">
      <span><span class="quiet">asked for by</span> ${each.created_by}</span>
      <span>${time(each.created_at)}</span>
      ${each.started_at && each.ended_at ? html`<span><span class="quiet">took</span> ${duration(Date.parse(each.ended_at) - Date.parse(each.started_at))}</span>` : nothing}
    </p>
    ${each.status === 'failed' ? failure(each, attempts.value?.attempts ?? []) : nothing}
    <section class="card" aria-label="Operations">
      <h2>Operations</h2>
      ${each.started_at
        ? when(attempts, (run) => (run.attempts.length > 0 ? timeline(run) : html`<p class="quiet">No operation has run. Steps that have none only change states.</p>`))
        : html`<p class="quiet">It has not started.</p>`}
    </section>
    ${logSection(log)}
    <details class="card"><summary>Parameters</summary>${values(each.parameters)}</details>`;

  return {
    title: 'Execution',
    refresh: () => (execution.value ? log.refresh() : execution.refresh()),
    close() {
      isOpen = false;
      stopWatching?.();
    },
    draw: () => when(execution, draw),
  };
}
