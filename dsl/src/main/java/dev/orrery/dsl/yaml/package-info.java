/** YAML 1.1 as PyYAML reads it, with a position for every node. */
package dev.orrery.dsl.yaml;
