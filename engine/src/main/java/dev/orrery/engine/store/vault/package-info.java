/** Keys, secrets and sensitive values. */
package dev.orrery.engine.store.vault;
