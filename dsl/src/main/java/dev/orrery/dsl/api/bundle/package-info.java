/** Gathers a blueprint's files from a folder or an archive. */
package dev.orrery.dsl.api.bundle;
