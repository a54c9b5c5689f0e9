/** The small forms of TOSCA that every pass reads, such as a function call. */
package dev.orrery.dsl.tosca.syntax;
