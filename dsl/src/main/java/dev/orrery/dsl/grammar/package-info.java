/** Holds YAML to a grammar, and orders definitions, in any dialect. */
package dev.orrery.dsl.grammar;
