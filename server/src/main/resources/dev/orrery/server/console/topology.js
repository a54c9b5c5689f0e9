// The drawing of a deployment. A card stands for a node and all its instances.
import {html, nothing, svg} from './lit-html.js';
import {CARD, layOut} from './layout.js';
import {setting, varied} from './place.js';
import {count, shortened, toneOf} from './words.js';

const INSET = 12;
const URGENCY = ['bad', 'busy', 'warn', 'idle', 'good'];

/**
 * Its instances' states, the one that most needs looking at first. A failure is no state of the engine's.
 * @param {TopologyNode} node
 */
export function statesOf(node) {
  const urgency = (/** @type {string} */ state) => URGENCY.indexOf(toneOf(state).tone);
  return Object.entries(node.states).sort(([one], [other]) => urgency(one) - urgency(other));
}

/**
 * @param {TopologyNode} node
 * @param {import('./layout.js').Box} box
 */
function card(node, box) {
  const states = statesOf(node);
  const total = states.reduce((sum, [, number]) => sum + number, 0);
  const words = states.map(([state, number]) => (total === 1 ? state : `${number.toLocaleString('en')} ${state}`)).join(', ') || 'no instances';
  const {tone, sign} = toneOf(states[0]?.[0] ?? 'uninitialized');
  const signs = states.map(([state, number]) => `${toneOf(state).sign} ${number.toLocaleString('en')}`).join(' · ');
  const width = CARD.width - 2 * INSET;
  let used = 0;
  const shares = states.map(([state, number]) => {
    const x = INSET + (width * used) / total;
    used += number;
    return svg`<rect class="share ${toneOf(state).tone}" x=${x} y=${CARD.height - 11} width=${(width * number) / total} height="4"/>`;
  });
  const isChosen = setting('node') === node.id;
  return svg`
    <a class="node ${tone}" href=${varied({node: isChosen ? null : node.id, instance: null, state: null})}
        aria-label="${node.id}: ${words}" aria-current=${isChosen ? 'true' : nothing}>
      <g transform="translate(${box.x} ${box.y})">
        <title>${node.id} (${node.type}): ${count(total, 'instance')}, ${words}</title>
        <rect class="face" width=${CARD.width} height=${CARD.height} rx="8"/>
        <text class="name" x=${INSET} y="21">${shortened(node.id, total > 1 ? 15 : 22)}</text>
        <text class="type" x=${CARD.width - INSET} y="21" text-anchor="end">${total > 1 ? `×${total.toLocaleString('en')}` : ''}</text>
        <text class="type" x=${INSET} y="38">${shortened(node.type.replace(/^(cloudify|tosca)\.nodes\./, ''), 28)}</text>
        <text class="state" x=${INSET} y="57">${shortened(states.length > 1 ? signs : `${sign} ${words}`, 29)}</text>
        ${shares}
      </g>
    </a>`;
}

/** @param {import('./layout.js').Layout['arrows'][0]} arrow */
function line({source, target, type, points}) {
  const [first, ...rest] = points;
  // Each corner is rounded off, halfway to the next.
  const curves = rest.map((point, index) => {
    const next = rest[index + 1];
    return next ? `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}` : `L${point.x} ${point.y}`;
  });
  const isChosen = [source, target].includes(setting('node'));
  return svg`
    <path class="arrow ${isChosen ? 'chosen' : ''}" d="M${first.x} ${first.y}${curves.join('')}" marker-start="url(#head)">
      <title>${source} → ${target} (${type})</title>
    </path>`;
}

/** @param {TopologyNode[]} nodes */
export function topology(nodes) {
  if (nodes.length === 0) {
    return html`<p class="empty">This deployment has no nodes.</p>`;
  }
  const {width, height, isGrid, cards, frames, arrows} = layOut(nodes);
  return html`
    <div class="drawing ${setting('zoom') ? '' : 'fitted'}">
      <svg width=${width} height=${height} viewBox="0 0 ${width} ${height}" role="group" aria-label="Topology">
        <marker id="head" viewBox="0 0 10 10" refX="0" refY="5" markerUnits="userSpaceOnUse" markerWidth="10" markerHeight="10" orient="auto">
          <path d="M10 0L0 5L10 10z"/>
        </marker>
        ${frames.map(({box}) => svg`<rect class="frame" x=${box.x} y=${box.y} width=${box.width} height=${box.height} rx="14"/>`)}
        ${arrows.map(line)}
        ${nodes.map((node) => card(node, /** @type {import('./layout.js').Box} */ (cards.get(node.id))))}
      </svg>
    </div>
    <p class="legend">
      ${isGrid
        ? `${count(nodes.length, 'node')} are too many for arrows. Choose one to see its relationships.`
        : `${frames.length > 0 ? 'A frame holds what its top node contains. ' : ''}${arrows.length > 0 ? 'An arrow leads to what a node needs.' : ''}`}
      ${width > 800 ? html`<a href=${varied({zoom: setting('zoom') ? null : 1})}>${setting('zoom') ? 'Fit the width' : 'Full size'}</a>` : nothing}
    </p>`;
}
