/** The workflow that changes how many instances a node or a scaling group has. */
package dev.orrery.engine.workflow.scale;
