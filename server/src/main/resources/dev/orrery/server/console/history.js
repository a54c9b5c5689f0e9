// The slider that winds a deployment back, the difference between two moments, and the seals.
import {html, nothing} from './lit-html.js';
import {get, path} from './api.js';
import {adjust, setting, varied} from './place.js';
import {Remote} from './remote.js';
import {badge, count, operationName, time, typed, value, when} from './words.js';

const FRAME_MILLISECONDS = 350;
const LEAST_REST_MILLISECONDS = 300;
const MOST_DIFFERENCES = 200;

/** @typedef {{position: number, time: string, node_instance_id: string | null, operation: string | null, message: string}} Moment */
/** @typedef {{kind: string, node_instance_id: string | null, path: unknown[], before?: unknown, after?: unknown, diff?: string | null, note?: string | null}} Difference */

/** @param {Difference} each */
function textChange(each) {
  const oneSided = each.after === undefined ? 'removed' : 'added';
  const verb = (each.before === undefined) === (each.after === undefined) ? 'changed' : oneSided;
  return html`<span class="quiet">${verb}${each.note ? ` (${each.note})` : ''}</span>${each.diff ? html`<pre class="value">${each.diff}</pre>` : nothing}`;
}

/** @param {Difference} each */
function differenceRow(each) {
  const side = (/** @type {unknown} */ given) => (given === undefined ? html`<span class="quiet">none</span>` : value(given));
  return html`
    <tr>
      <th scope="row">${each.node_instance_id ?? 'the deployment'}</th>
      <td>${each.kind.replace('_', ' ')} <code>${each.path.join('.')}</code></td>
      ${each.kind === 'file' || each.diff ? html`<td colspan="2">${textChange(each)}</td>` : html`<td>${side(each.before)}</td><td>${side(each.after)}</td>`}
    </tr>`;
}

export class History {
  playing = false;
  #asked = '';
  #isOpen = true;
  #following = new Remote(() => this.#catchUp(), () => {});

  /**
   * @param {string} id the deployment's
   * @param {() => Promise<void>} drawn settles when the moment in the address is shown
   * @param {() => void} redraw
   */
  constructor(id, drawn, redraw) {
    const audit = path`orrery/v1/deployments/${id}/audit/`;
    this.drawn = drawn;
    this.redraw = redraw;
    /** @type {Remote<Moment[]>} */
    this.moments = new Remote(() => get(`${audit}moments`), redraw);
    /** @type {Remote<{ok: boolean, events: number, seals: number, unsealed_events: number, fault: {problem: string} | null}>} */
    this.seals = new Remote(() => get(`${audit}verify`), redraw);
    /** @type {Remote<Difference[]>} */
    this.differences = new Remote(() => get(`${audit}diff`, {from: setting('from'), to: setting('at') || 'latest'}), redraw);
  }

  /** Reads the differences, if the address asks for other ones than it did. */
  compare() {
    const wanted = `${setting('from')} ${setting('at')}`;
    if (setting('from') && wanted !== this.#asked) {
      this.differences.refresh();
    }
    this.#asked = wanted;
  }

  /** Catches up with a history that has grown. */
  follow() {
    this.#following.refresh();
  }

  close() {
    [this.#isOpen, this.playing] = [false, false];
  }

  /** Each answer costs a pass over the history, so they are asked for in turn, with rests, and only while they can be seen. */
  async #catchUp() {
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, {once: true}));
    }
    const began = performance.now();
    for (const part of [this.moments, this.differences, this.seals]) {
      if (this.#isOpen && (part !== this.differences || (setting('from') && !setting('at')))) {
        await part.refresh();
      }
    }
    await new Promise((resolve) => setTimeout(resolve, Math.max(LEAST_REST_MILLISECONDS, performance.now() - began)));
  }

  /** The place on the slider. The last is the present. */
  #index() {
    const all = this.moments.value ?? [];
    return setting('at') ? Math.max(0, all.findLastIndex(({position}) => position <= Number(setting('at')))) : all.length;
  }

  /** @param {number} index */
  #go(index) {
    adjust({at: this.moments.value?.[index]?.position});
  }

  async #play() {
    this.playing = !this.playing;
    this.redraw();
    for (let index = setting('at') ? this.#index() + 1 : 0; this.playing; index++) {
      this.#go(index);
      this.playing = Boolean(setting('at'));
      await Promise.all([this.drawn(), new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS))]);
    }
  }

  /** @param {Event} event */
  #slide(event) {
    this.playing = false;
    this.#go(Number(typed(event)));
  }

  #verdict() {
    const {value: seals, error} = this.seals;
    const again = html`<button @click=${() => this.seals.refresh()}>Verify${seals ? ' again' : ' the seals'}</button>`;
    if (!seals || (error && error.status !== 0)) {
      return html`${error ? badge('failed', error.message) : nothing} ${again}`;
    }
    const unsealed = seals.unsealed_events > 0 ? `, ${seals.unsealed_events} not sealed yet` : '';
    return html`${seals.ok
      ? badge('succeeded', `${count(seals.seals, 'seal')} verified over ${count(seals.events, 'event')}${unsealed}`)
      : badge('failed', `the seals do not verify: ${seals.fault?.problem}`)} ${again}`;
  }

  slider() {
    const all = this.moments.value ?? [];
    const moment = setting('at') ? all[this.#index()] : undefined;
    const subject = [moment?.operation && operationName(moment.operation), moment?.node_instance_id].filter(Boolean).join(' on ');
    const hint = setting('from') ? 'The differences are below. Move the slider to compare with another moment.' : 'Move the slider to see any earlier moment.';
    const mark = setting('from')
      ? html`<a href=${varied({from: null})}>Stop comparing</a>`
      : html`<a href=${varied({from: moment?.position ?? all[0]?.position, at: null})}>${moment ? 'Compare with another moment' : 'Compare with the beginning'}</a>`;
    return html`
      <section class="card history ${setting('at') ? 'past' : ''}" aria-label="History">
        <div class="bar">
          <button ?disabled=${all.length === 0} @click=${() => this.#play()}>${this.playing ? 'Pause' : 'Play'}</button>
          <input type="range" aria-label="Moment" aria-valuetext=${moment?.time ?? 'now'} max=${all.length} .value=${String(this.#index())}
            @input=${(/** @type {Event} */ event) => this.#slide(event)}>
          ${setting('at') ? html`<a href=${varied({at: null})} @click=${() => (this.playing = false)}>Back to now</a>` : badge('started', 'live')}
        </div>
        <div class="bar">
          <span class="caption">${moment
            ? html`<b>${time(moment.time)}</b> ${subject && `${subject}: `}${moment.message}`
            : html`<span class="quiet">${this.moments.error?.message ?? hint}</span>`}</span>
          ${mark} ${this.#verdict()}
        </div>
      </section>`;
  }

  comparison() {
    const from = this.moments.value?.findLast(({position}) => position <= Number(setting('from')));
    return !setting('from') ? nothing : html`
      <section class="card" aria-label="Differences">
        <h2>From ${from ? time(from.time) : 'the marked moment'} to ${setting('at') ? 'the moment on the slider' : 'now'}</h2>
        ${when(this.differences, (all) => all.length === 0 ? html`<p class="quiet">Nothing differs.</p>` : html`
          <table>
            <thead><tr><th>Where</th><th>What</th><th>Before</th><th>After</th></tr></thead>
            <tbody>${all.slice(0, MOST_DIFFERENCES).map(differenceRow)}</tbody>
          </table>
          ${all.length > MOST_DIFFERENCES ? html`<p class="quiet">And ${count(all.length - MOST_DIFFERENCES, 'more difference')}.</p>` : nothing}`)}
      </section>`;
  }
}
