/** What an application calls to run Orrery. Begin at {@link dev.orrery.api.Orrery}. */
package dev.orrery.api;
