/** Last pass: makes the plan of the checked templates. */
package dev.orrery.dsl.tosca.plan;
