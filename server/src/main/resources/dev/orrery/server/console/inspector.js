// The panel beside the drawing: a node and one of its instances, or else the deployment's own values.
import {html, nothing} from './lit-html.js';
import {executionLink, setting, varied} from './place.js';
import {statesOf} from './topology.js';
import {badge, operationName, time, values} from './words.js';

/** @param {Writer | undefined} writer */
function writtenBy(writer) {
  if (!writer) {
    return nothing;
  }
  const who = writer.operation ? `${operationName(writer.operation)} on ${writer.node_instance_id}` : 'a workflow';
  return html`
    <small>
      by ${who}, in <a href=${executionLink(writer.execution_id)}>${writer.workflow_id}</a> for ${writer.requested_by},
      <a href=${varied({at: writer.position})}>${time(writer.time)}</a>
    </small>`;
}

/**
 * @param {TopologyNode} node
 * @param {Chosen} chosen
 */
function instances(node, chosen) {
  const filters = statesOf(node).map(([state, number]) => html`
    <a href=${varied({state: setting('state') === state ? null : state, instance: null})} aria-current=${setting('state') === state ? 'true' : nothing}
      >${badge(state, `${number.toLocaleString('en')} ${state}`)}</a> `);
  const unlisted = chosen.total - chosen.instances.length;
  return html`
    <h3>Instances</h3>
    <p>${filters}</p>
    <ul class="instances">
      ${chosen.instances.map(({id, state}) => html`
        <li><a href=${varied({instance: id})} aria-current=${id === chosen.instance?.id ? 'true' : nothing}>${id} ${badge(state)}</a></li>`)}
    </ul>
    ${unlisted > 0 ? html`
      <form class="bar" @submit=${find}>
        <input name="instance" aria-label="An instance's id" placeholder="${unlisted.toLocaleString('en')} more: type an id">
        <button>Show</button>
      </form>` : nothing}`;
}

/** @param {SubmitEvent} event */
function find(event) {
  event.preventDefault();
  location.assign(varied({instance: String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('instance')).trim()}));
}

/**
 * @param {TopologyNode} node
 * @param {Chosen} chosen
 */
function nodePanel(node, chosen) {
  const {instance} = chosen;
  const needs = [...(node.container === null ? [] : [{target: node.container, type: 'contained in'}]), ...node.relationships];
  const isSingle = Object.values(node.states).join() === '1';
  return html`
    <div class="bar">
      <h2>${node.id}</h2><span class="gap"></span>
      <a href=${varied({node: null, instance: null, state: null})}>Close</a>
    </div>
    <p class="quiet">${node.type}</p>
    ${needs.map(({target, type}) => html`
      <span class="links">
        <span class="quiet">${type.replace(/^(cloudify|tosca)\.relationships\./, '').replaceAll('_', ' ')}</span>
        <a href=${varied({node: target, instance: null, state: null})}>${target}</a>
      </span>`)}
    ${isSingle ? nothing : instances(node, chosen)}
    ${instance ? html`
      <h3>Runtime properties</h3>
      <p>${instance.id} ${badge(instance.state)}</p>
      ${values(instance.runtime_properties, (name) => writtenBy(instance.writers.find((each) => each.property === name)))}`
      : html`<p class="quiet">There is no such instance at this moment.</p>`}
    <h3>Properties</h3>
    ${values(chosen.properties)}`;
}

/** @param {Overview} overview */
export function inspector({nodes, chosen, inputs, outputs, capabilities}) {
  const node = nodes.find(({id}) => id === chosen?.id);
  if (node && chosen) {
    return nodePanel(node, chosen);
  }
  return html`
    <h2>Outputs</h2>
    ${values(outputs)}
    ${Object.keys(capabilities).length > 0 ? html`<h2>Capabilities</h2>${values(capabilities)}` : nothing}
    <h2>Inputs</h2>
    ${values(inputs)}
    <p class="legend">Choose a node to see its instances and their properties.</p>`;
}
