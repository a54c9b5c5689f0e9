/** Workflows that start by the clock. */
package dev.orrery.api.schedule;
