// News of a deployment. It comes over a WebSocket, since a browser gives all its tabs together only
// six ordinary connections to a server, and a stream would hold one of them.
import {connection, path} from './api.js';

const RETRY_MILLISECONDS = 2000;

/**
 * Calls back whenever a deployment may have changed, until the returned function is called. Where a
 * proxy lets no WebSocket through, it does so at each failure to open one.
 * @param {string} deployment
 * @param {(isCertain: boolean) => void} changed
 */
export function watch(deployment, changed) {
  const url = new URL(path`orrery/v1/deployments/${deployment}/changes`, location.href).href.replace(/^http/, 'ws');
  /** @type {WebSocket | undefined} */
  let socket;
  const open = () => {
    socket = new WebSocket(url);
    socket.onmessage = (event) => changed(event.data === 'changed');
    socket.onclose = () => changed(false);
  };
  const timer = setInterval(() => {
    if (socket?.readyState === WebSocket.CLOSED && !connection.lost) {
      open();
    }
  }, RETRY_MILLISECONDS);
  open();
  return () => {
    clearInterval(timer);
    if (socket) {
      socket.onmessage = socket.onclose = null;
      // Closing one that is still opening is an error.
      socket.onopen = () => socket?.close();
      if (socket.readyState === WebSocket.OPEN) {
        socket.close();
      }
    }
  };
}
