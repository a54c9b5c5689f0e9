/** Finds the file that an import stands for, and notes what was read. */
package dev.orrery.dsl.imports;
