/** From a plan and its inputs to node instances, in any dialect. */
package dev.orrery.dsl.topology;
