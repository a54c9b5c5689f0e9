/** Reaches imports that are not beside the blueprint: downloads and rewrite rules. */
package dev.orrery.dsl.imports;
