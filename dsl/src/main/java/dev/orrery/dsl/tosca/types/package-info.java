/** Second pass: resolves inheritance, and checks values against their types. */
package dev.orrery.dsl.tosca.types;
