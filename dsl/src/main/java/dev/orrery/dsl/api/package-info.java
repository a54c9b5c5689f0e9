/** The compiler's entry points: from text to a plan, from a plan to a topology, and evaluation. */
package dev.orrery.dsl.api;
