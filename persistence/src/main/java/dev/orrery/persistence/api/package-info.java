/** Makes the storage that an engine is built on. */
package dev.orrery.persistence.api;
