/** All of the server's routes, Cloudify's and Orrery's own, on one engine. */
package dev.orrery.server;
