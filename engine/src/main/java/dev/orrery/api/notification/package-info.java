/** Being told what happens: webhooks, and observers of executions. */
package dev.orrery.api.notification;
