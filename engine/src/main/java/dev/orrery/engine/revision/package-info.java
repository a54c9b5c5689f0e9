/** Which revision each instance is at, and which instances a changed secret has left stale. */
package dev.orrery.engine.revision;
