/** The REST API and the console, for an application to offer on its own engine. */
package dev.orrery.server.api;
