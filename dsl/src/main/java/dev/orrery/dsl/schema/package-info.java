/** Checks and completes values against their declarations, in any dialect. */
package dev.orrery.dsl.schema;
