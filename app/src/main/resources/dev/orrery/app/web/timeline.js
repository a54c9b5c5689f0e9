// Attempts along time, one row for each instance. It draws real executions and rehearsals alike.
import {html, nothing, svg} from './lit-html.js';
import {count, duration, operationName, shortened, toneOf} from './words.js';

const [WIDTH, NAMES, ROW, AXIS, TICKS, LETTER] = [1100, 210, 26, 22, 5, 6.6];
const MOST_ROWS = 40;
const MOST_IN_A_ROW = 200;

/** @param {string | number} moment a time, or seconds since the start */
function milliseconds(moment) {
  return typeof moment === 'number' ? moment * 1000 : Date.parse(moment);
}

/** @param {Attempt} each */
function keyOf(each) {
  return JSON.stringify([each.node_instance_id, each.operation, each.target_id, each.side, each.start]);
}

/** @param {{attempts: Attempt[], critical_path: Attempt[]}} run */
export function timeline({attempts, critical_path: criticalPath}) {
  const critical = new Set(criticalPath.map(keyOf));
  const endOf = (/** @type {Attempt} */ each) => (each.end === null ? Date.now() : milliseconds(each.end));
  const first = attempts.reduce((least, each) => Math.min(least, milliseconds(each.start)), Infinity);
  const span = Math.max(1, attempts.reduce((most, each) => Math.max(most, endOf(each)), first) - first);
  const x = (/** @type {number} */ moment) => NAMES + ((WIDTH - NAMES - 8) * (moment - first)) / span;

  const byInstance = Map.groupBy(attempts, (each) => each.node_instance_id);
  // Where not all fit, those stay that failed, are still running, or held the others up.
  const telling = [...attempts.filter((each) => ['failed', 'open'].includes(each.outcome)), ...criticalPath, ...attempts];
  const kept = new Set([...new Set(telling.map((each) => each.node_instance_id))].slice(0, MOST_ROWS));
  const rows = [...byInstance].filter(([id]) => kept.has(id));
  const height = AXIS + rows.length * ROW;

  /** @param {Attempt} each */
  function bar(each) {
    const left = x(milliseconds(each.start));
    const width = Math.max(3, x(endOf(each)) - left);
    const outcome = each.outcome === 'open' ? 'running' : each.outcome;
    const {tone, sign} = toneOf(outcome);
    const name = operationName(each.operation) + (each.attempt > 1 ? ` (try ${each.attempt})` : '');
    const room = Math.floor((width - 6) / LETTER);
    return svg`
      <g class="attempt ${tone} ${critical.has(keyOf(each)) ? 'critical' : ''}">
        <title>${name}${each.target_id ? ` → ${each.target_id}` : ''}: ${outcome} after ${duration(endOf(each) - milliseconds(each.start))}${each.message ? `. ${each.message}` : ''}</title>
        <rect x=${left} y="3" width=${width} height=${ROW - 6} rx="3"/>
        <text x=${left + 4} y="17">${room < 1 ? '' : room < 4 ? sign : shortened(`${sign} ${name}`, room)}</text>
      </g>`;
  }

  const ticks = Array.from({length: TICKS + 1}, (_, index) => (span * index) / TICKS).map((since, index) => svg`
    <line class="tick" x1=${x(first + since)} x2=${x(first + since)} y1=${AXIS - 4} y2=${height}/>
    <text class="type" x=${x(first + since)} y="12" text-anchor=${index === TICKS ? 'end' : 'middle'}>${index ? duration(since) : '0'}</text>`);
  return html`
    <svg class="timeline" viewBox="0 0 ${WIDTH} ${height}" role="group" aria-label="Timeline">
      ${ticks}
      ${rows.map(([id, own], index) => svg`
        <g transform="translate(0 ${AXIS + index * ROW})">
          <text y="17"><title>${id}</title>${shortened(id, 28)}</text>
          ${own.slice(-MOST_IN_A_ROW).map(bar)}
        </g>`)}
    </svg>
    <p class="legend">
      A heavy outline marks the critical path.
      ${byInstance.size > rows.length ? `${count(byInstance.size - rows.length, 'more instance')} are not drawn.` : nothing}
    </p>`;
}
