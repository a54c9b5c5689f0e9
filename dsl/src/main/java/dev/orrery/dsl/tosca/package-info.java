/** The front end for TOSCA Simple Profile in YAML 1.0 to 1.3. It ends in the same plan. */
package dev.orrery.dsl.tosca;
