/** Schedules: when they are due, and starting them then. */
package dev.orrery.engine.cron;
