/** Third pass: joins templates with their types, and matches requirements. */
package dev.orrery.dsl.tosca.template;
