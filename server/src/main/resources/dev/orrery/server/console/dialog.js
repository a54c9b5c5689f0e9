import {html, nothing, render} from './lit-html.js';
import {problem} from './words.js';

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {string} [tone] `primary` or `danger`
 * @property {boolean} [stays] whether the dialog stays open when it has succeeded
 * @property {(form: HTMLFormElement) => Promise<unknown>} run
 */

/**
 * Opens a modal form. A choice that is refused shows why, and keeps all that was typed.
 * @param {string} title
 * @param {(redraw: () => void) => unknown} body
 * @param {() => Choice[]} choices Enter takes the first
 */
export function ask(title, body, choices) {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  let busy = false;
  let refusal = '';

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const choice = choices()[Number(/** @type {HTMLButtonElement} */ (event.submitter).value)];
    [busy, refusal] = [true, ''];
    redraw();
    try {
      await choice.run(/** @type {HTMLFormElement} */ (event.target));
      if (!choice.stays) {
        dialog.close();
      }
    } catch (error) {
      refusal = /** @type {Error} */ (error).message;
    }
    busy = false;
    redraw();
    dialog.querySelector('.problem, .rehearsal')?.scrollIntoView({block: 'nearest'});
  }

  function redraw() {
    const buttons = choices().map(
      (choice, index) => html`<button class=${choice.tone ?? ''} value=${index} ?disabled=${busy}>${choice.label}</button>`);
    render(html`
      <form @submit=${submit} aria-busy=${busy}>
        <h2>${title}</h2>
        <div class="body">${body(redraw)}${refusal ? problem(refusal) : nothing}</div>
        <footer>
          ${busy ? html`<span class="quiet" role="status">Working…</span>` : nothing}
          ${buttons}
          <button type="button" @click=${() => dialog.close()}>Close</button>
        </footer>
      </form>`, dialog);
  }

  dialog.ariaLabel = title;
  dialog.addEventListener('close', () => dialog.remove());
  redraw();
  dialog.showModal();
  return redraw;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} consequence
 * @param {string} label
 * @param {() => Promise<unknown>} run
 */
export function confirm(question, consequence, label, run) {
  ask(question, () => html`<p>${consequence}</p>`, () => [{label, tone: 'danger', run}]);
  /** @type {HTMLElement} */ (document.querySelector('dialog:last-of-type footer [type=button]')).focus();
}
