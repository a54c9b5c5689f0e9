import {html, nothing} from './lit-html.js';
import {send, SESSION} from './api.js';
import {problem} from './words.js';

/**
 * It stands in for whatever page was asked for, which then follows.
 * @param {Context} context
 * @param {() => void} done
 * @returns {Page}
 */
export function loginPage({redraw}, done) {
  let refusal = '';

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    send('POST', SESSION, Object.fromEntries(form)).then(done, (error) => {
      refusal = error.message;
      redraw();
    });
  }

  return {
    title: 'Log in',
    draw: () => html`
      <form class="card login" @submit=${submit}>
        <h1>Log in</h1>
        <label>User <input name="username" autocomplete="username" required autofocus></label>
        <label>Password <input name="password" type="password" autocomplete="current-password" required></label>
        ${refusal ? problem(refusal) : nothing}
        <button class="primary">Log in</button>
        <p class="quiet">The first user is <code>admin</code>. The server printed its password when it first started.</p>
      </form>`,
  };
}

/**
 * The same, where the platform authenticates. Loading anew lets it send the browser to its own log-in.
 * @returns {Page}
 */
export function refusedPage() {
  return {
    title: 'No access',
    draw: () => html`
      <div class="card login">
        <h1>No access</h1>
        <p>You are not logged in to the platform that offers this console, or it gives you no role here.</p>
        <p>Log in to the platform, and then try again.</p>
        <button class="primary" autofocus @click=${() => location.reload()}>Try again</button>
      </div>`,
  };
}
