/** Gathers diagnostics while the passes run. */
package dev.orrery.dsl.report;
