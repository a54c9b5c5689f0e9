// Where the user is. All of it stands in the address, so any view can be shared as a link.
import {queryOf} from './api.js';

export function here() {
  const [route, query] = location.hash.replace(/^#\/?/, '').split('?');
  return {route, segments: route.split('/').filter(Boolean).map(decoded), query: new URLSearchParams(query)};
}

/** @param {string} segment */
function decoded(segment) {
  return new URLSearchParams(`s=${segment}`).get('s') ?? '';
}

/** @param {string} name */
export function setting(name) {
  return here().query.get(name) ?? '';
}

/**
 * The address of this page with some settings changed.
 * @param {import('./api.js').Query} changes
 */
export function varied(changes) {
  return `#/${here().route}${queryOf({...Object.fromEntries(here().query), ...changes})}`;
}

/**
 * Changes settings and leaves no step in the browser's history.
 * @param {import('./api.js').Query} changes
 */
export function adjust(changes) {
  location.replace(varied(changes));
}

/** @param {string} id */
export function deploymentLink(id) {
  return `#/deployments/${encodeURIComponent(id)}`;
}

/** @param {string} id */
export function executionLink(id) {
  return `#/executions/${encodeURIComponent(id)}`;
}
