import {html, nothing} from './lit-html.js';
import {get, path, send} from './api.js';
import {ask, confirm} from './dialog.js';
import {fields, read} from './form.js';
import {Remote} from './remote.js';
import {timeline} from './timeline.js';
import {badge, count, duration, problem, typed, when} from './words.js';

/** The built-in workflows that can take something away. */
const DESTRUCTIVE = /^(uninstall|undeploy|reinstall|rollback|stop|restart|heal|update)$/;

/**
 * @typedef {object} Rehearsal
 * @property {string} status
 * @property {string | null} error
 * @property {number} duration
 * @property {Attempt[]} attempts
 * @property {Attempt[]} critical_path
 * @property {{bad_verdicts: string[], timed_by_history: number} | null} from_history
 */

/** @param {Rehearsal} run */
function sources({from_history: used, attempts}) {
  return used && attempts.length > 0 ? html`
    <p class="quiet">
      Durations from this deployment’s history: ${used.timed_by_history} of ${attempts.length}.
      ${used.timed_by_history < attempts.length ? 'The others are assumed.' : nothing}
      ${used.bad_verdicts.length > 0 ? 'Checks answer as they last did.' : nothing}
    </p>` : nothing;
}

/** @param {Rehearsal} run */
function outcome(run) {
  return html`
    <section class="rehearsal" aria-label="Rehearsal">
      <h3>${badge(run.status === 'terminated' ? 'succeeded' : run.status)} in the rehearsal</h3>
      <p class="quiet">
        ${count(run.attempts.length, 'operation')} in ${duration(run.duration * 1000)} of virtual time. No operation ran, and nothing was stored.
      </p>
      ${sources(run)}
      ${run.error ? problem(run.error) : nothing}
      ${run.attempts.length > 0 ? timeline(run) : nothing}
    </section>`;
}

/**
 * @param {string} deployment
 * @param {string} workflow the one that is chosen at first
 */
export function askToStart(deployment, workflow) {
  /** @type {Remote<Record<string, Record<string, Declaration>>>} */
  const offered = new Remote(() => get(path`orrery/v1/deployments/${deployment}/workflows`), () => redraw());
  /** @type {{asked: string, shown: unknown} | undefined} What a rehearsal showed, and for which request. */
  let verdict;

  /** @param {HTMLFormElement} form */
  const request = (form) => ({workflow_id: workflow, parameters: read(form, offered.value?.[workflow] ?? {})});

  /** @param {HTMLFormElement} form */
  async function rehearse(form) {
    const wanted = request(form);
    verdict = undefined;
    redraw();
    const shown = await send('POST', path`orrery/v1/deployments/${deployment}/simulations`, wanted)
      .then(outcome, (refusal) => problem(refusal.message));
    verdict = {asked: JSON.stringify(wanted), shown};
    dropOutdatedVerdict(form);
  }

  /** @param {HTMLFormElement} form */
  function dropOutdatedVerdict(form) {
    if (verdict && verdict.asked !== JSON.stringify(request(form))) {
      verdict = undefined;
      redraw();
    }
  }

  /** @param {Event} event of a form's control */
  const formOf = (event) => /** @type {HTMLFormElement} */ (/** @type {HTMLInputElement} */ (event.target).form);

  /** @param {Event} event */
  const edited = (event) => dropOutdatedVerdict(formOf(event));

  /** @param {HTMLFormElement} form */
  async function start(form) {
    const wanted = {...request(form), deployment_id: deployment};
    const go = () => send('POST', 'api/v3.1/executions', wanted).then(() => form.closest('dialog')?.close());
    if (DESTRUCTIVE.test(workflow) || (workflow === 'scale' && Number(wanted.parameters.delta) < 0)) {
      confirm(`Run ${workflow} on ${deployment}?`, 'It can stop or delete instances, and what they hold.', `Run ${workflow}`, go);
    } else {
      await go();
    }
  }

  /** @param {Event} event */
  function choose(event) {
    [workflow, verdict] = [typed(event), undefined];
    redraw();
    // The fields must not keep what was typed for another workflow.
    formOf(event).reset();
  }

  const redraw = ask(`Start a workflow on ${deployment}`, () => when(offered, (all) => html`
    <label>
      <span>Workflow</span>
      <select name="workflow" @change=${choose}>
        ${Object.keys(all).map((name) => html`<option value=${name} ?selected=${name === workflow}>${name}</option>`)}
      </select>
    </label>
    <div class="fields" @input=${edited} @change=${edited}>${fields(all[workflow] ?? {})}</div>
    <p class="quiet">A rehearsal runs no operation. A Python workflow's script really runs.</p>
    ${verdict?.shown ?? nothing}`),
  () => [{label: 'Rehearse first', stays: true, run: rehearse}, {label: 'Start', tone: 'primary', stays: true, run: start}]);
  offered.refresh();
}
