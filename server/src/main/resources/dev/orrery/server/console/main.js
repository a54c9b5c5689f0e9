// The frame around every page: the session, the address, the theme and the state of the connection.
import {html, nothing, render} from './lit-html.js';
import {connection, get, Refusal, send, SESSION} from './api.js';
import {blueprintsPage} from './blueprints.js';
import {deploymentPage} from './deployment.js';
import {deploymentsPage} from './deployments.js';
import {executionPage} from './execution.js';
import {loginPage, refusedPage} from './login.js';
import {here} from './place.js';
import {Remote} from './remote.js';
import {when} from './words.js';

/** @type {Remote<{username: string | null, role: string | null, platform?: boolean}>} */
const session = new Remote(() => get(SESSION).catch(refusedByPlatform), navigate);
const root = /** @type {HTMLElement} */ (document.getElementById('page'));

/** @type {Page | undefined} */
let page;
let shown = '';

/**
 * Where Orrery has the users, anyone may ask about the session.
 * @param {unknown} error
 */
function refusedByPlatform(error) {
  if (error instanceof Refusal && [401, 403].includes(error.status)) {
    return {username: null, role: null, platform: true};
  }
  throw error;
}

/** @returns {Page} */
function open() {
  const [section = 'deployments', id] = here().segments;
  const context = {redraw, mayAct: session.value?.role !== 'viewer'};
  if (!session.value?.username) {
    return session.value?.platform ? refusedPage() : loginPage(context, () => session.refresh());
  }
  if (section === 'deployments') {
    return id ? deploymentPage(context, id) : deploymentsPage(context);
  }
  if (section === 'executions' && id) {
    return executionPage(context, id);
  }
  if (section === 'blueprints') {
    return blueprintsPage(context);
  }
  return {title: 'Not found', draw: () => html`<h1>There is no such page</h1><p><a href="#/">See the deployments</a></p>`};
}

function navigate() {
  const wanted = `${session.value?.username} ${here().route}`;
  if (session.value && wanted !== shown) {
    page?.close?.();
    document.querySelector('dialog')?.close();
    [shown, page] = [wanted, open()];
    document.title = `${page.title} · Orrery`;
    redraw();
    /** @type {HTMLElement | null} */ (root.querySelector('[autofocus]') ?? root.querySelector('main'))?.focus();
  }
  page?.refresh?.();
  redraw();
}

function redraw() {
  const content = when(session, () => page?.draw());
  const lost = html`<p class="lost" role="alert">The server does not answer. What you see may be old. Trying again…</p>`;
  render(html`${header()}${connection.lost ? lost : nothing}<main tabindex="-1">${content}</main>`, root);
}

function header() {
  const {username, role, platform} = session.value ?? {};
  const isBlueprints = here().segments[0] === 'blueprints';
  const navigation = html`
    <nav aria-label="Sections">
      <a href="#/deployments" aria-current=${isBlueprints ? nothing : 'page'}>Deployments</a>
      <a href="#/blueprints" aria-current=${isBlueprints ? 'page' : nothing}>Blueprints</a>
    </nav>`;
  return html`
    <header>
      <a class="brand" href="#/"><img src="console/icon.svg" alt="" width="24" height="24"> Orrery</a>
      ${username ? navigation : nothing}
      <span class="gap"></span>
      ${username ? html`<span>${username} <span class="label quiet">role: ${role}</span></span>` : nothing}
      <button @click=${switchTheme}>${isDark() ? 'Light' : 'Dark'}</button>
      ${username && !platform ? html`<button @click=${logOut}>Log out</button>` : nothing}
    </header>`;
}

function isDark() {
  return (localStorage.orreryTheme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : '')) === 'dark';
}

function switchTheme() {
  localStorage.orreryTheme = isDark() ? 'light' : 'dark';
  applyTheme();
  redraw();
}

function applyTheme() {
  document.documentElement.classList.toggle('dark', isDark());
}

async function logOut() {
  // If the server is away, the banner says so, and the session stays.
  await send('DELETE', SESSION).catch(() => {});
  await session.refresh();
}

addEventListener('hashchange', navigate);
addEventListener('keydown', (event) => {
  const search = /** @type {HTMLElement | null} */ (root.querySelector('[type=search]'));
  if (event.key === '/' && search && !(event.target instanceof Element && event.target.closest('input, textarea, dialog'))) {
    event.preventDefault();
    search.focus();
  }
});
connection.addEventListener('change', redraw);
connection.addEventListener('expired', () => session.refresh());
setInterval(() => connection.lost && session.refresh(), 2000);

applyTheme();
redraw();
session.refresh();
