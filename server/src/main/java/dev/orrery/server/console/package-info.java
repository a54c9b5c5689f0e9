/** The web console: its files, its log-in, and the routes that answer what a page asks at once. */
package dev.orrery.server.console;
