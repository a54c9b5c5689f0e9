/** Sends what the journal says to webhooks, to hooks and to a collector of traces. */
package dev.orrery.engine.notification;
