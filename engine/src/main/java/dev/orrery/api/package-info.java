/** What an application calls to run Orrery. */
package dev.orrery.api;
