/** Routes as plain functions from a request to a response, and the server that runs them. */
package dev.orrery.server.http;
