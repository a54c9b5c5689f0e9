// Attempts along time, one row for each instance. It draws real executions and rehearsals alike.
import {html, nothing, svg} from './lit-html.js';
import {badge, count, duration, operationName, shortened, toneOf} from './words.js';

const [WIDTH, NAMES, ROW, AXIS, MOST_TICKS, LETTER] = [1100, 210, 26, 22, 8, 6.6];
const MOST_ROWS = 40;
const MOST_IN_A_ROW = 200;
const ROUND_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, ...[1000, 60_000].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((step) => step * unit))];
const HOUR = 3_600_000;

/** @param {string | number} moment a time, or seconds since the start */
function milliseconds(moment) {
  return typeof moment === 'string' ? Date.parse(moment) : moment * 1000;
}

/**
 * What all attempts at one operation have in common.
 * @param {Attempt} each
 */
export function operationOf(each) {
  return JSON.stringify([each.node_instance_id, each.operation, each.target_id, each.side]);
}

/** @param {Attempt} each */
function keyOf(each) {
  return operationOf(each) + each.start;
}

/** @param {Attempt} each */
function outcomeOf(each) {
  return each.outcome === 'open' ? 'running' : each.outcome;
}

/** @param {number} span in milliseconds */
function roundTimesWithin(span) {
  const least = span / MOST_TICKS;
  const step = ROUND_STEPS.find((each) => each >= least) ?? Math.ceil(least / HOUR) * HOUR;
  return Array.from({length: Math.floor(span / step) + 1}, (_, index) => index * step);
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
    const outcome = outcomeOf(each);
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

  /** @param {Attempt[]} own one instance's */
  const pauses = (own) => [...Map.groupBy(own, operationOf).values()].flatMap((tries) => tries.slice(1).map((next, index) => svg`
    <line class="pause" x1=${x(endOf(tries[index]))} x2=${x(milliseconds(next.start))} y1=${ROW / 2} y2=${ROW / 2}/>`));

  const ticks = roundTimesWithin(span).map((since) => svg`
    <line class="tick" x1=${x(first + since)} x2=${x(first + since)} y1=${AXIS - 4} y2=${height}/>
    <text class="type" x=${x(first + since)} y="12" text-anchor=${since > span * 0.96 ? 'end' : 'middle'}>${since ? duration(since) : '0'}</text>`);
  return html`
    <svg class="timeline" viewBox="0 0 ${WIDTH} ${height}" role="group" aria-label="Timeline">
      ${ticks}
      ${rows.map(([id, own], index) => svg`
        <g transform="translate(0 ${AXIS + index * ROW})">
          <text y="17"><title>${id}</title>${shortened(id, 28)}</text>
          ${pauses(own.slice(-MOST_IN_A_ROW))}
          ${own.slice(-MOST_IN_A_ROW).map(bar)}
        </g>`)}
    </svg>
    <p class="legend">
      ${[...new Set(attempts.map(outcomeOf))].map((outcome) => html`${badge(outcome)} `)}
      A heavy outline marks the critical path, and dots the wait for another attempt.
      ${byInstance.size > rows.length ? `${count(byInstance.size - rows.length, 'more instance')} are not drawn.` : nothing}
    </p>`;
}
