import {html} from './lit-html.js';
import {get, path, send} from './api.js';
import {ask} from './dialog.js';
import {fields, read} from './form.js';
import {deploymentLink} from './place.js';
import {Remote} from './remote.js';
import {when} from './words.js';

/** @param {string} blueprint */
export function askToCreate(blueprint) {
  /** @type {Remote<Record<string, Declaration>>} */
  const declared = new Remote(() => get(path`orrery/v1/blueprints/${blueprint}/inputs`), () => redraw());

  /** @param {HTMLFormElement} form */
  async function run(form) {
    const id = String(new FormData(form).get('id'));
    const inputs = read(form, declared.value ?? {});
    await send('PUT', path`api/v3.1/deployments/${id}`, {blueprint_id: blueprint, inputs});
    location.assign(deploymentLink(id));
  }

  const redraw = ask(`Create a deployment of ${blueprint}`, () => html`
    <label><span>Id</span> <input name="id" required value=${blueprint} pattern="[\\w.\\-]+" title="Letters, digits, '-', '.' and '_'"></label>
    ${when(declared, fields)}`,
  () => [{label: 'Create', tone: 'primary', run}]);
  declared.refresh();
}
