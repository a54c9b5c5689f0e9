/** {@code orrery serve}: the engine behind Cloudify's routes and Orrery's own. */
package dev.orrery.server;
